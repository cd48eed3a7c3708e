import { stripVTControlCharacters } from 'node:util'

const CONTROL_AND_BIDI = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu
const MAY_BE_UNSAFE = /[^ -~]|^[ :]| $| {2}|##/

/** Foreign text as one line that cannot steer a terminal or issue a CI workflow command. */
export function oneLine(text: string): string {
  if (!MAY_BE_UNSAFE.test(text)) return text
  return stripVTControlCharacters(text)
    .replace(/\s+/g, ' ')
    .replace(CONTROL_AND_BIDI, '')
    .trim()
    .replace(/^::/, ': :')
    .replace(/##(?=(?:vso)?\[)/g, '# #')
}

/** As `oneLine`, keeping the line breaks and indentation. */
export function safeLines(text: string): string {
  return text
    .split('\n')
    .map((line) => `${/^ */.exec(line)?.[0]}${oneLine(line)}`)
    .join('\n')
}

export function shorten(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text
  return `${text.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, '')}…`
}

// Intl takes tens of milliseconds to start, at the end of every run.
export function formatCount(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(?:\d{3})+$)/g, ',')
}

// What could end a script element, steer a terminal or issue a CI workflow command.
const UNSAFE = /[<\u007f-\u009f\u2028-\u202e\u2066-\u2069]|#(?=#(?:vso)?\[)/g

/** The same JSON to a parser, and inert in a page or a log. */
export function inertJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    UNSAFE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}
