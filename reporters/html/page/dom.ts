export type Child = Node | string | false | undefined | Child[]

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

/** A row whose body is built when it is first opened. */
export function expandable(summary: Child, build: () => Node, open = false): HTMLDetailsElement {
  const row = element('details', 'row', element('summary', '', summary))
  const fill = () => {
    if (row.children.length === 1) row.append(build())
  }
  // A click comes before the row opens, and `toggle` only after a frame without the body.
  row.addEventListener('click', fill)
  row.addEventListener('toggle', fill)
  row.open = open
  if (open) fill()
  return row
}

export function reveal(target: HTMLElement | null | undefined): void {
  target?.scrollIntoView({ block: 'center' })
  target?.focus({ preventScroll: true })
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`
}

export function shortTime(time: string | undefined): string | undefined {
  return time
    ?.replace(/^(\d{4}-\d\d-\d\d)T(\d\d:\d\d)[\d:.]*(?:Z|[+-]\d\d:\d\d)?$/, '$1 $2')
    .replace(/ 00:00$/, '')
}
