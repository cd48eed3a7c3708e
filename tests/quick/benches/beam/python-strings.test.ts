import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readPythonStrings } from '../../../../benches/shared/published.ts'

test('adjacent Python strings are joined, whatever they hold', () => {
  const part = fc.string({ unit: fc.constantFrom(...'af {}()"\'\\\né') })
  const property = fc.property(fc.array(part, { minLength: 1 }), (parts) => {
    const literals = parts.map((text) => JSON.stringify(text)).join('\n    f')
    return readPythonStrings(`X = (\n    ${literals}\n)\nY = "other"`, 'X = (') === parts.join('')
  })
  fc.assert(property, { seed: 1 })
})

test('a missing opener is an error', () => {
  expect(() => readPythonStrings('Y = "other"', 'X = (')).toThrow(/no text after X = \(/)
})
