// The address says what the page shows, so that Back, a reload and a copied link all bring it back.
import { element, reveal } from './dom.ts'

/** Its last key is what was chosen last, and so gets the focus. */
export type Place = URLSearchParams

/** One part of a page, such as its list of questions. */
export interface View {
  keys: string[]
  show(place: Place): void
  /** Brings into sight what one of its keys names. */
  focus(key: string): void
}

function placeOf(hash: string): Place {
  const text = hash.slice(1)
  return new URLSearchParams(text === '' || text.includes('=') ? text : `section=${text}`)
}

export function here(): Place {
  return placeOf(location.hash)
}

function write(place: Place, method: 'pushState' | 'replaceState'): void {
  const onlySection = place.size === 1 && place.get('section')
  const hash = onlySection || String(place).replaceAll('%2F', '/').replaceAll('%3A', ':')
  if (hash !== location.hash.slice(1)) history[method](null, '', `#${hash}`)
}

/** Notes what the reader has changed. An empty value removes its key. */
export function remember(changes: Record<string, string>, { replace = false } = {}): Place {
  const place = here()
  place.delete('section')
  for (const [key, value] of Object.entries(changes)) {
    place.delete(key)
    if (value) place.append(key, value)
  }
  write(place, replace ? 'replaceState' : 'pushState')
  return place
}

/** Says that a link names something which is not there. Without `what`, it takes that back. */
export function sayAbsent(after: Element | null, what?: string): void {
  if (after?.nextElementSibling?.matches('.absent')) after.nextElementSibling.remove()
  if (!what) return
  const reset = element('a', 'reset', 'Show everything')
  reset.href = `#${after?.parentElement?.closest('[id]')?.id}`
  const notice = element('p', 'notice doubtful absent', `This page has no ${what}. `, reset)
  notice.role = 'alert'
  after?.after(notice)
}

function showPlace(views: View[], place: Place): void {
  for (const view of views) view.show(place)
  const viewOf = (key: string): View | undefined => views.find(({ keys }) => keys.includes(key))
  const keys = [...place.keys()]
  const section = document.getElementById(place.get('section') ?? '')
  const strange = keys.find((key) => (key === 'section' ? !section : !viewOf(key)))
  const name = strange === 'section' ? place.get(strange) : strange
  sayAbsent(document.querySelector('.facts'), strange && `part called “${name}”`)

  const absent = document.querySelector<HTMLElement>('.absent')
  const last = keys.at(-1) ?? ''
  if (absent && !section) reveal(absent)
  else if (last === 'section') reveal(section, 'start')
  else viewOf(last)?.focus(last)
}

/** A link changes the views that it names, and leaves the others as they are. */
function placeAfter(link: Place, views: View[]): Place {
  const untouched = views.filter(({ keys }) => !keys.some((key) => link.has(key)))
  const kept = [...here()].filter(([key]) => untouched.some(({ keys }) => keys.includes(key)))
  return new URLSearchParams([...kept, ...link])
}

export function followAddress(views: View[]): void {
  showPlace(views, here())
  addEventListener('hashchange', () => showPlace(views, here()))
  addEventListener('click', (event) => {
    const link = (event.target as Element).closest('a[href^="#"]:not(.reset)')
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return
    event.preventDefault()
    const place = placeAfter(placeOf(link.getAttribute('href') ?? ''), views)
    write(place, 'pushState')
    showPlace(views, place)
  })
}
