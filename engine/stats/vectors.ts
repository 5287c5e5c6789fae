/** In two running sums, so that each addition need not wait for the last. */
export function dot(x: ArrayLike<number>, y: ArrayLike<number>): number {
  const { length } = x;
  let even = length % 2 === 1 ? x[length - 1] * y[length - 1] : 0;
  let odd = 0;
  for (let k = 1; k < length; k += 2) {
    even += x[k - 1] * y[k - 1];
    odd += x[k] * y[k];
  }
  return even + odd;
}

/** Whether a vector has a cosine with others. */
export function isDirection(vector: ArrayLike<number>): boolean {
  const squares = dot(vector, vector);
  return squares > 0 && Number.isFinite(squares);
}
