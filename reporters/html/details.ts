import type { Manifest } from '../../src/contract/manifest.ts'
import type { Summary } from '../../src/contract/summary.ts'
import { isRankingMetric } from '../../src/scoring/ranking.ts'
import { CAUSES_BY_CATEGORY_KEY, causesByCategoryTable } from '../content/causes.ts'
import { gateStory } from '../content/gate.ts'
import {
  groupTable,
  measuredMetrics,
  metricTable,
  runFootnotes,
  selectedGroups,
} from '../content/metrics.ts'
import { repeatTable } from '../content/repeats.ts'
import { provenanceTable } from '../content/run.ts'
import {
  backendTable,
  describeBackend,
  describeCost,
  describeIngested,
  latencyTable,
  tokenTable,
} from '../content/usage.ts'
import { type Html, html, htmlTable } from '../text/html.ts'
import { card, hint } from './document.ts'

/** Every figure of the run, as tables. */
export function details(summary: Summary, manifest: Manifest): Html {
  const specs = measuredMetrics(summary, manifest)
  const columns = specs.filter((spec, at) => at === 0 || !isRankingMetric(spec))
  const causes = htmlTable('Causes by category', causesByCategoryTable(summary))
  const provenance = provenanceTable(summary, manifest)
  const rows = [...provenance.rows, ['Gate', gateStory(summary).title]]
  return html`<div id="details">
    ${card(
      'All metrics',
      htmlTable('Metrics', metricTable(summary, specs)),
      htmlTable('Repeats', repeatTable(summary, specs)),
      htmlTable('Categories', groupTable('Category', selectedGroups(summary.categories), columns)),
      htmlTable('Tags', groupTable('Tag', selectedGroups(summary.tags), columns)),
      runFootnotes(summary).map(hint),
    )}
    ${card('Causes by category', causes && hint(CAUSES_BY_CATEGORY_KEY), causes)}
    ${card("The backend's own model calls", describeBackend(summary).map(hint), htmlTable('Backend calls', backendTable(summary)))}
    <div class="columns">
      ${card(
        'Latency and cost',
        hint(`Ingested: ${describeIngested(summary)}.`),
        htmlTable('Latency', latencyTable(summary)),
        hint(`Cost: ${describeCost(summary)}.`),
        htmlTable('Model calls', tokenTable(summary)),
      )}
      ${card('How it was run', htmlTable('Settings', { ...provenance, rows }))}
    </div>
  </div>`
}
