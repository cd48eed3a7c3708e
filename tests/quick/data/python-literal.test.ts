import fc from 'fast-check'
import { expect, test } from 'vitest'
import { MAX_LITERAL_CHARACTERS, parsePythonLiteral } from '../../../src/data/python-literal.ts'
import { isUserError } from '../../../src/support/errors.ts'
import { SEEDED } from '../../support/scratch.ts'

test.each([
  [`{'role': 'user', 'content': "It's fine"}`, { role: 'user', content: "It's fine" }],
  [String.raw`'a\'b"c\n\\n\x41\u00e9\U0001f642\101\d'`, 'a\'b"c\n\\nAé🙂A\\d'],
  ['[True, False, None, -1.5e2, (1,), (2), (),]', [true, false, null, -150, [1], 2, []]],
  ["{1: 'one'}", { 1: 'one' }],
])('reads %s', (text, value) => {
  expect(parsePythonLiteral(text)).toEqual(value)
})

test('keeps a key named __proto__ as data', () => {
  expect(Object.keys(parsePythonLiteral("{'__proto__': {'a': 1}}"))).toEqual(['__proto__'])
})

test.each([
  ["{'a': 'open}", 'a string is not closed'],
  ['len("a")', 'expected a value at character 1'],
  ['[1 2]', 'expected "," or "]"'],
  ['1 + 1', 'more text follows'],
  ['['.repeat(100_000), 'nested deeper than 100 levels'],
  [' '.repeat(MAX_LITERAL_CHARACTERS + 1), 'over 16000000 characters'],
])('refuses bad input (%#)', (text, message) => {
  expect(() => parsePythonLiteral(text)).toThrow(message)
})

function repr(value) {
  if (value === null) return 'None'
  if (typeof value === 'boolean') return value ? 'True' : 'False'
  if (typeof value === 'number') return String(value)
  if (typeof value === 'string')
    return `'${value.replace(/['\\]/g, '\\$&').replaceAll('\n', '\\n')}'`
  if (Array.isArray(value)) return `[${value.map(repr).join(', ')}]`
  const entries = Object.entries(value).map(([key, item]) => `${repr(key)}: ${repr(item)}`)
  return `{${entries.join(', ')}}`
}

test('reads back any value, written as Python or as JSON', () => {
  const property = fc.property(fc.jsonValue({ stringUnit: 'binary' }), (value) => {
    for (const text of [repr(value), JSON.stringify(value)]) {
      expect(JSON.stringify(parsePythonLiteral(text))).toBe(JSON.stringify(value))
    }
  })
  fc.assert(property, SEEDED)
})

test('refuses any cut literal with a message', () => {
  const property = fc.property(fc.array(fc.jsonValue()), fc.nat(), (value, cut) => {
    const text = repr(value)
    expect(() => parsePythonLiteral(text.slice(0, cut % text.length))).toThrow(
      expect.toSatisfy(isUserError),
    )
  })
  fc.assert(property, SEEDED)
})
