import { CAUSE_LABELS } from '../../src/analysis/diagnosis/cause.ts'
import type { CauseTotal, Group, Summary } from '../../src/contract/summary.ts'
import { formatCount } from '../../src/support/terminal-text.ts'
import { causesOf, causeWords, pointsOf } from '../content/causes.ts'
import { type Content, type Html, html } from '../text/html.ts'
import { counted } from '../text/plain.ts'
import { barRow, percent } from './bars.ts'

const PARTIAL_CREDIT = ['partial-credit', 'right, but not in full'] as const
/** Less would be shown as 0.0 points. */
const LEAST_COST = 0.0005

type Part = [kind: string, label: string, cost: number]

export function causeChart(summary: Summary): Content {
  const totals = new Map<string, CauseTotal>(causesOf(summary))
  if (totals.size === 0) return null
  const parts = partsOf(summary, causeWords(summary).metric)
  const largest = Math.max(...parts.map(([, , cost]) => cost)) || 1
  const rows = parts.map(([kind, label, cost]) => {
    const total = totals.get(kind)
    const estimated = total?.estimated ? `, ${formatCount(total.estimated)} estimated` : ''
    const bar = {
      label,
      remark: total && `${counted(total.count, 'question')}${estimated}`,
      href: total && `#cause=${kind}`,
    }
    const shape = html`<span class="track bare" aria-hidden="true">
      <i class="fill ${kind}" style="width:${percent(cost / largest)}"></i>
    </span>`
    return barRow(bar, shape, [pointsOf({ cost }), 'points'])
  })
  return html`<ul class="bars">${rows}</ul>`
}

/** A group's causes, and what else it lacks of the metric that they are costed in. */
function partsOf(group: Group | Summary, metric: string): Part[] {
  const parts = causesOf(group).map(([name, { cost }]): Part => [name, CAUSE_LABELS[name], cost])
  // Under a macro headline, a whole run's costs are the mean of its categories' too.
  const headline = 'headline' in group ? group.metrics[group.headline] : undefined
  const isMacro = headline?.categories !== undefined && metric !== 'recall'
  const rest = 1 - ((isMacro ? headline : group.metrics[metric])?.value ?? 1) - costOf(parts)
  return rest >= LEAST_COST ? [...parts, [...PARTIAL_CREDIT, rest]] : parts
}

function costOf(parts: Part[]): number {
  return parts.reduce((sum, [, , cost]) => sum + cost, 0)
}

/** A bar per group, out of 100 points of `metric`, split by what the lost points went to. */
export function causeStacks(groups: [string, Group][], metric: string): Content {
  if (groups.every(([, group]) => causesOf(group).length === 0)) return null
  const found = new Set(groups.flatMap(([, group]) => partsOf(group, metric)).map(([kind]) => kind))
  const legend = [...Object.entries(CAUSE_LABELS), PARTIAL_CREDIT]
    .filter(([kind]) => found.has(kind))
    .map(([kind, label]) => html`<li><i class="swatch ${kind}"></i>${label}</li>`)
  const rows = groups.map(([label, group]) => stack(label, group, partsOf(group, metric)))
  return html`<ul class="legend">${legend}</ul><ul class="bars">${rows}</ul>`
}

function stack(label: string, group: Group, parts: Part[]): Html {
  const shapes = parts.map(([kind, name, cost]) => {
    const text = `${name}: ${pointsOf({ cost })} points`
    return html`<i class="${kind}" style="width:${percent(cost)}"
      role="img" aria-label="${text}" title="${text}"></i>`
  })
  const count = causesOf(group).reduce((sum, [, total]) => sum + total.count, 0)
  return barRow(
    { label, remark: counted(count, 'question') },
    html`<span class="track stack">${shapes}</span>`,
    [pointsOf({ cost: costOf(parts) }), 'points lost'],
  )
}
