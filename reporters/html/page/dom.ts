export type Child = Node | string | false | null | undefined | Child[]

const FOLD_LENGTH = 700
const FOLD_LINES = 8

function nodesOf(child: Child): (Node | string)[] {
  if (Array.isArray(child)) return child.flatMap(nodesOf)
  return child ? [child] : []
}

/** Strings become text nodes, so nothing from the data is ever parsed as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag)
  if (className) node.className = className
  node.append(...nodesOf(children))
  return node
}

export function byId<Kind extends HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind
}

export function link(place: Record<string, string>, text: string): HTMLAnchorElement {
  const anchor = element('a', '', text)
  anchor.href = `#${new URLSearchParams(place)}`
  return anchor
}

export function badge(kind: string, text: string): HTMLElement {
  return element('span', `badge ${kind}`, text)
}

/** Small print, with dots between its parts. */
export function facts(...parts: Child[]): HTMLElement {
  return element(
    'small',
    '',
    nodesOf(parts).map((part, at) => [at > 0 && ' · ', part]),
  )
}

export function isLong(text: string): boolean {
  return text.length > FOLD_LENGTH || text.split('\n').length > FOLD_LINES
}

/** A text from the data. A long one shows its first lines until it is unfolded. */
export function passage(text: string, lead?: Child): Child {
  const paragraph = element('p', 'text', lead, text)
  if (!isLong(text)) return paragraph
  const button = element('button', 'unfold')
  const fold = (isFolded: boolean): void => {
    paragraph.classList.toggle('folded', isFolded)
    button.ariaExpanded = String(!isFolded)
    button.textContent = isFolded ? `Show all ${counted(text.length, 'character')}` : 'Show less'
  }
  button.addEventListener('click', () => {
    fold(button.ariaExpanded === 'true')
    paragraph.scrollIntoView({ block: 'nearest' })
  })
  fold(true)
  return [paragraph, button]
}

export function titledList(title: string, items: Child[]): Child {
  return [element('h3', '', title), element('ol', 'items', items)]
}

/** A row whose body is built when it is first opened. */
export function expandable(summary: Child, build: () => Node, open = false): HTMLDetailsElement {
  const row = element('details', 'row', element('summary', '', summary))
  const fill = (): void => {
    if (row.children.length === 1) row.append(build())
  }
  // A click comes before the row opens, and `toggle` only after a frame without the body.
  row.addEventListener('click', fill)
  row.addEventListener('toggle', fill)
  row.open = open
  if (open) fill()
  return row
}

/** Scrolls to an element and gives it the focus, so that the keyboard goes on from there. */
export function reveal(target: HTMLElement | null, block: ScrollLogicalPosition = 'center'): void {
  if (!target) return
  if (target.tabIndex < 0) target.tabIndex = -1
  target.scrollIntoView({ block })
  target.focus({ preventScroll: true })
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`
}

export function shortNumber(value: number | undefined): string {
  return value === undefined ? '–' : String(Number(value.toFixed(3)))
}

export function shortTime(time: string | undefined): string | undefined {
  return time
    ?.replace(/^(\d{4}-\d\d-\d\d)T(\d\d:\d\d)[\d:.]*(?:Z|[+-]\d\d:\d\d)?$/, '$1 $2')
    .replace(/ 00:00$/, '')
}
