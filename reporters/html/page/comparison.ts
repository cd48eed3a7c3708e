import './theme.ts'
import type { PagePair } from '../data.ts'
import { followAddress, type Place, remember, sayAbsent, type View } from './address.ts'
import { byId, reveal } from './dom.ts'
import { placeLabels } from './labels.ts'
import { type Case, indexById, readCases, readData } from './load.ts'
import { questionView } from './questions.ts'

const pairs = readData<PagePair>('pair-data')
const runs = new Map<number, Map<string, Case>>()

function casesOfRun(position: number): Map<string, Case> {
  const cases = runs.get(position) ?? indexById(readCases(`run-data-${position}`))
  runs.set(position, cases)
  return cases
}

function pairAt(place: Place): PagePair | undefined {
  return place.has('pair') ? pairs.find(({ key }) => key === place.get('pair')) : pairs[0]
}

/** The later run's questions that got worse, then those that got better. */
function changedCases(place: Place): Case[] {
  const pair = pairAt(place)
  if (!pair) return []
  const { sides, scoreNames } = pair
  const [earlier, later] = pair.runs.map(casesOfRun)
  return (['worse', 'better'] as const).flatMap((flip) =>
    pair[flip].flatMap((id) => {
      const [before, after] = [earlier?.get(id), later?.get(id)]
      if (!before || !after) return []
      return { ...after, flip, change: { sides, scoreNames, scores: before.scores, before } }
    }),
  )
}

/** The chosen pair's categories and questions. */
function pairView(): View {
  const questions = questionView(changedCases, 'changed question')
  const menu = byId<HTMLSelectElement>('pair')
  function show(place: Place): void {
    const pair = pairAt(place)
    menu.value = pair?.key ?? ''
    sayAbsent(byId('pair-choice'), pair ? undefined : `pair of runs “${place.get('pair')}”`)
    for (const chart of document.querySelectorAll<HTMLElement>('[data-pair]')) {
      chart.hidden = chart.dataset.pair !== pair?.key
    }
    questions.show(place)
  }
  menu.addEventListener('change', () => show(remember({ case: '', pair: menu.value })))
  return {
    keys: ['pair', ...questions.keys],
    show,
    focus: (key) => (key === 'pair' ? reveal(byId('changes'), 'start') : questions.focus(key)),
  }
}

followAddress(pairs.length > 0 ? [pairView()] : [])

for (const plot of document.querySelectorAll<SVGSVGElement>('svg.labelled')) {
  new ResizeObserver(() => placeLabels(plot)).observe(plot.parentElement ?? plot)
}
