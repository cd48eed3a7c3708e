import type { Verdict } from '../data.ts'
import { here } from './address.ts'
import {
  badge,
  type Child,
  element,
  expandable,
  facts,
  isLong,
  link,
  passage,
  shortNumber,
  titledList,
} from './dom.ts'
import { evidenceList } from './evidence.ts'
import { hitChanges, hitList, queryList } from './hits.ts'
import type { Case, Change } from './load.ts'

const VERDICT_LABELS: Record<Verdict, string> = {
  right: '✓ right',
  partial: '◐ partly',
  wrong: '✗ wrong',
  error: '! error',
  ungraded: 'ungraded',
}
const FLIP_LABELS = { better: '▲ better', worse: '▼ worse' }

export function caseRow(item: Case, open: boolean): HTMLDetailsElement {
  const { id, groups, verdict, question, cause, flip } = item
  const isFlipShown = flip && verdict === 'ungraded'
  const summary = [
    isFlipShown ? badge(`verdict ${flip}`, FLIP_LABELS[flip]) : verdictBadge(item),
    element(
      'span',
      'title',
      element('span', isLong(question) ? 'question long' : 'question', question),
      facts(id, groups, flip && element('b', flip, `got ${flip}`, describeChange(item))),
    ),
    cause && element('span', 'cause', element('i', `swatch ${cause.name}`), cause.text),
  ]
  return expandable(summary, () => caseBody(item), open)
}

function verdictBadge({ verdict }: Case): Child {
  return badge(`verdict ${verdict}`, VERDICT_LABELS[verdict])
}

function describeChange({ change, scores }: Case): Child {
  return change?.scoreNames
    .filter((name) => change.scores[name] !== scores[name])
    .map((name) => `, ${name} ${shortNumber(change.scores[name])} → ${shortNumber(scores[name])}`)
}

function caseBody(item: Case): Node {
  const { id, question, gold, answer, change } = item
  const pair = here().get('pair')
  return element(
    'div',
    'body',
    isLong(question) && element('div', 'answers', box('Question', question)),
    element('div', 'answers', box('Gold', gold), !change?.before && box('Answer', answer)),
    change && sides(item, change),
    scoreList(item),
    choiceList(item),
    !change?.before && [remarkList(item), nuggetList(item)],
    evidenceList(item),
    !change?.before && queryList(item),
    (change?.before && hitChanges(change.before, item)) ?? hitList(item),
    element('p', 'hint', link({ ...(pair && { pair }), case: id }, 'Link to this question')),
  )
}

function box(label: string, text: string | undefined): Child {
  return (
    text !== undefined && element('div', '', element('h3', '', label), passage(text || '(empty)'))
  )
}

function sides(item: Case, { sides: [earlier, later], before }: Change): Child {
  const absence =
    'A baseline file has scores only. Against a run folder, this shows its answer and hits too.'
  return before
    ? element('div', 'answers sides', side(earlier, before), side(later, item))
    : element('p', 'hint', absence)
}

function side(label: string, item: Case): Child {
  const { verdict, answer, cause } = item
  return element(
    'div',
    '',
    element('h3', '', label, verdict !== 'ungraded' && verdictBadge(item)),
    answer !== undefined && passage(answer || '(empty)'),
    cause && element('small', '', element('i', `swatch ${cause.name}`), cause.text),
    remarkList(item),
    nuggetList(item),
    queryList(item),
  )
}

/** The score that a change is measured by comes first, and else the accuracy. */
function scoreList({ scores, change }: Case): Child {
  const all = { ...scores, ...change?.scores }
  const names = new Set([...(change?.scoreNames ?? ['accuracy']), ...Object.keys(all)])
  const items = [...names]
    .filter((name) => name in all)
    .map((name) => {
      const [before, after] = [change?.scores[name], scores[name]].map(shortNumber)
      const hasChanged = change && name in change.scores && before !== after
      const value = element('b', '', hasChanged && `${before} → `, after)
      return element('li', hasChanged ? 'changed' : '', `${name} `, value)
    })
  return element('ul', 'scores', items)
}

function remarkList({ remarks }: Case): Child {
  return element(
    'dl',
    'remarks',
    remarks.map(([label, text]) => [element('dt', '', label), element('dd', '', passage(text))]),
  )
}

function choiceList({ choices, change }: Case): Child {
  if (!choices) return undefined
  const items = choices.map(({ letter, text, isRight, isChosen }, at) => {
    const chosenBy = change?.before
      ? [change.before.choices?.[at]?.isChosen, isChosen].map(
          (chose, side) => chose && `chosen by ${change.sides[side]}`,
        )
      : isChosen && 'chosen'
    const kind = isRight ? 'right' : isChosen && 'wrong'
    const body = element('div', '', passage(text), facts(isRight && 'the right one', chosenBy))
    return element('li', '', badge(kind || 'ungraded', letter), body)
  })
  return titledList('Choices', items)
}

function nuggetList({ nuggets }: Case): Child {
  if (!nuggets?.length) return undefined
  const items = nuggets.map(({ text, score, reason }) =>
    element(
      'li',
      '',
      score === undefined ? badge('ungraded', '–') : nuggetBadge(score),
      element('div', '', passage(text), reason && element('small', '', passage(reason))),
    ),
  )
  return titledList('Rubric nuggets', items)
}

function nuggetBadge(score: number): Child {
  const belowFull = score > 0 ? 'partial' : 'wrong'
  return badge(score >= 1 ? 'right' : belowFull, String(Number(score.toFixed(2))))
}
