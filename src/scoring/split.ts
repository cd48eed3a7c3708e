// biome-ignore lint/suspicious/noControlCharactersInRegex: Python counts these as white space.
const PYTHON_WORD = /[^\t-\r\x1c- \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+/g

/** Python's `str.split()`, on which the published scorers rest. */
export function pythonSplit(text: string): string[] {
  return text.match(PYTHON_WORD) ?? []
}
