/** @typedef {Node | string | false | undefined} Child */

/**
 * Strings become text nodes, so nothing from the data is ever parsed as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Child | Child[])} children
 */
export function element(tag, className, ...children) {
  const node = document.createElement(tag)
  if (className) node.className = className
  for (const child of children.flat()) if (child) node.append(child)
  return node
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id))
}

/** @param {Record<string, string>} place @param {string} text */
export function link(place, text) {
  const anchor = element('a', '', text)
  anchor.href = `#${new URLSearchParams(place)}`
  return anchor
}

/** @param {string} kind @param {string} text */
export function badge(kind, text) {
  return element('span', `badge ${kind}`, text)
}

/**
 * A row whose body is built when it is first opened.
 * @param {Child[]} summary
 * @param {() => Node} build
 */
export function expandable(summary, build, open = false) {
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

/** @param {HTMLElement | null | undefined} target */
export function reveal(target) {
  target?.scrollIntoView({ block: 'center' })
  target?.focus({ preventScroll: true })
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`
}

/** @param {string | undefined} time */
export function shortTime(time) {
  return time
    ?.replace(/^(\d{4}-\d\d-\d\d)T(\d\d:\d\d)[\d:.]*(?:Z|[+-]\d\d:\d\d)?$/, '$1 $2')
    .replace(/ 00:00$/, '')
}
