// Sadinle, Lei and Wasserman (2019), "Least ambiguous set-valued classifiers with bounded error levels".

export const hinge = (p: number): number => 1 - p;
