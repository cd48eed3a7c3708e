import { CAUSE_LABELS } from '../../src/analysis/diagnosis/cause.ts'
import type { Group, Summary } from '../../src/contract/summary.ts'
import { formatCount } from '../../src/support/terminal-text.ts'
import { causesOf, pointsOf } from '../content/causes.ts'
import { type Content, type Html, html } from '../text/html.ts'
import { counted } from '../text/plain.ts'
import { barRow, percent } from './bars.ts'

export function causeChart(summary: Summary): Content {
  const causes = causesOf(summary)
  if (causes.length === 0) return null
  const largest = Math.max(...causes.map(([, { cost }]) => cost)) || 1
  const rows = causes.map(([name, total]) => {
    const estimated = total.estimated > 0 ? `, ${formatCount(total.estimated)} estimated` : ''
    const bar = {
      label: CAUSE_LABELS[name],
      remark: `${counted(total.count, 'answer')}${estimated}`,
      href: `#cause=${name}`,
    }
    const shape = html`<span class="track bare" aria-hidden="true">
      <i class="fill ${name}" style="width:${percent(total.cost / largest)}"></i>
    </span>`
    return barRow(bar, shape, [pointsOf(total), 'points'])
  })
  return html`<ul class="bars">${rows}</ul>`
}

/** A bar per group, out of 100 points, split by what the lost points went to. */
export function causeStacks(groups: [string, Group][]): Content {
  const found = groups.flatMap(([, group]) => causesOf(group).map(([name]) => name))
  if (found.length === 0) return null
  const legend = Object.entries(CAUSE_LABELS)
    .filter(([name]) => found.some((other) => other === name))
    .map(([name, label]) => html`<li><i class="swatch ${name}"></i>${label}</li>`)
  return html`<ul class="legend">${legend}</ul><ul class="bars">${groups.map(stack)}</ul>`
}

function stack([label, group]: [string, Group]): Html {
  const causes = causesOf(group)
  const parts = causes.map(([name, total]) => {
    const text = `${CAUSE_LABELS[name]}: ${pointsOf(total)} points`
    return html`<i class="${name}" style="width:${percent(total.cost)}"
      role="img" aria-label="${text}" title="${text}"></i>`
  })
  const cost = causes.reduce((sum, [, total]) => sum + total.cost, 0)
  const count = causes.reduce((sum, [, total]) => sum + total.count, 0)
  return barRow(
    { label, remark: `${formatCount(count)} wrong` },
    html`<span class="track stack">${parts}</span>`,
    [pointsOf({ cost }), 'points lost'],
  )
}
