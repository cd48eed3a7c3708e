import './theme.ts'
import { followAddress, type Place, remember, sayAbsent, type View } from './address.ts'
import { reveal } from './dom.ts'

const FIRST_RUNS = 15

/** One benchmark's trend, for the metric that is chosen. */
function trendView(menu: HTMLSelectElement): View {
  const card = menu.closest('.card') as HTMLElement
  function show(place: Place): void {
    const metric = place.get(menu.name)
    menu.value = metric ?? ''
    const isAbsent = metric && menu.selectedIndex < 0
    menu.selectedIndex = Math.max(0, menu.selectedIndex)
    sayAbsent(menu.parentElement, isAbsent ? `trend of “${metric}”` : undefined)
    for (const [at, trend] of card.querySelectorAll<HTMLElement>('.trend').entries()) {
      trend.hidden = at !== menu.selectedIndex
    }
  }
  menu.addEventListener('change', () => show(remember({ [menu.name]: menu.value })))
  return { keys: [menu.name], show, focus: () => reveal(card, 'start') }
}

/** The run that a point of a trend stands for, and its change from the run before. */
function runView(): View {
  const rows = [...document.querySelectorAll<HTMLElement>('[data-run]')]
  let chosen: HTMLElement | undefined
  return {
    keys: ['run', 'change'],
    show(place) {
      const id = place.get('change') ?? place.get('run')
      chosen = rows.find(({ dataset }) => dataset.run === id)
      sayAbsent(document.querySelector('.heading'), id && !chosen ? `run “${id}”` : undefined)
      for (const row of rows) {
        row.classList.toggle('chosen', row === chosen)
        row
          .querySelector('.change')
          ?.toggleAttribute('hidden', row !== chosen || !place.has('change'))
      }
      if (chosen?.hidden) chosen.closest('.card')?.querySelector('button')?.click()
    },
    focus: () => reveal(chosen ?? null, 'start'),
  }
}

for (const button of document.querySelectorAll<HTMLElement>('.all-runs')) {
  const rows = button.closest('.card')?.querySelectorAll<HTMLElement>('[data-run]') ?? []
  const older = [...rows].slice(FIRST_RUNS)
  for (const row of older) row.hidden = true
  button.hidden = older.length === 0
  button.addEventListener('click', () => {
    for (const row of older) row.hidden = false
    button.hidden = true
    reveal(older[0] ?? null, 'nearest')
  })
}

followAddress([...Array.from(document.querySelectorAll('select'), trendView), runView()])
