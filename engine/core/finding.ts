/** Something a reader should know about a result. Tests and scripts match on `code`. */
export interface Finding {
  level: 'info' | 'warning' | 'error';
  code: string;
  /** What was found, then what to do about it. Plain text. */
  text: string;
}

export const info = (code: string, text: string): Finding => ({ level: 'info', code, text });
export const warning = (code: string, text: string): Finding => ({ level: 'warning', code, text });
