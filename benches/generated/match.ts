import type { Grade, Question } from '../../src/contract/benchmark.ts'
import { isAbstention } from '../../src/scoring/lexical.ts'
import { rightOrWrong } from '../../src/scoring/verdicts.ts'
import { type PartialDate, valuesIn } from '../../src/text/values.ts'
import type { Key } from './questions.ts'
import { VALUES } from './wording/names.ts'

const FINAL_ANSWER = /\banswer\W{0,3}:/i

/** Lower-case words with a space around each, so that `includes` finds whole words only. */
export function spaced(text: string): string {
  const ungrouped = text.replace(/(?<=\d),(?=\d{3}\b)/g, '')
  return ` ${
    ungrouped
      .toLowerCase()
      .match(/[a-z]+|\d+/g)
      ?.join(' ') ?? ''
  } `
}

/** The year may be left out. */
export function isSameDate({ year, month, day }: PartialDate, date: string): boolean {
  const [wantedYear, wantedMonth, wantedDay] = date.split('-').map(Number)
  return (year ?? wantedYear) === wantedYear && month === wantedMonth && day === wantedDay
}

/** Right if it gives every expected value and no other of that kind. */
export function gradeAnswer(question: Question<Key>, reply: string): Grade {
  const answer = reply.split(FINAL_ANSWER).at(-1) as string
  const { values } = question.data.expected
  const repeated = valuesOfKind(question.text, question.data)
  const given = valuesOfKind(answer, question.data)
  const missing = values.filter((value) => !given.includes(value))
  const rivals = given.filter((value) => !values.includes(value) && !repeated.includes(value))

  if (missing.length > 0) return rightOrWrong(false, `The answer lacks ${missing.join(', ')}.`)
  if (rivals.length > 0) {
    const verb = values.length > 0 ? 'also gives' : 'gives'
    return rightOrWrong(false, `The answer ${verb} ${[...new Set(rivals)].join(', ')}.`)
  }
  if (values.length > 0) return rightOrWrong(true, 'The answer gives the value and no rival.')
  const abstains = isAbstention(answer) || /\b(?:forg[eo]t|erase|delete)/i.test(answer)
  return rightOrWrong(abstains, `The answer ${abstains ? 'abstains' : 'does not abstain'}.`)
}

/** All that a text offers as an answer, spelled as the expected values are. */
function valuesOfKind(text: string, { expected, speakers, friends }: Key): string[] {
  const { kind, values } = expected
  if (kind === 'date') return datesIn(text, values[0] as string)
  if (kind === 'number' || kind === 'rent' || kind === 'code' || kind === 'salary')
    return valuesIn(text, 'day-first').numbers
  const words = new Set(spaced(text).split(' '))
  const known = kind === 'person' ? [...speakers, ...friends] : VALUES[kind]
  return known.filter((value) => words.has(value.toLowerCase()))
}

/** `03/04/2025` is read in whichever order makes it the wanted date. */
function datesIn(text: string, wanted: string): string[] {
  const [dayFirst = [], monthFirst = []] = (['day-first', 'month-first'] as const).map((order) =>
    valuesIn(text, order).dates.map((date) =>
      isSameDate(date, wanted)
        ? wanted
        : [date.year, date.month, date.day].filter(Boolean).join('-'),
    ),
  )
  return monthFirst.includes(wanted) ? monthFirst : dayFirst
}
