import type { CatalogueEntry } from '../../src/adapter/catalogue.ts'
import type { Table } from '../text/plain.ts'
import { NO_VALUE } from '../text/plain.ts'

/** One row per adapter, for the terminal and for the manual. */
export function traitsTable(entries: CatalogueEntry[]): Table {
  const head = ['Adapter', 'Kind', 'Dates', 'Readiness', 'Max k', 'Methods', 'Verified']
  const rows = entries.map(({ name, kind, traits, methods, verified, experimental }) => [
    name,
    kind,
    traits.dates ?? NO_VALUE,
    traits.readiness ?? NO_VALUE,
    String(traits.maxTopK ?? NO_VALUE),
    methods.join(', ') || NO_VALUE,
    `${verified.against === 'real' ? 'real system' : 'contract only'}${experimental ? ', experimental' : ''}`,
  ])
  return { head, rows, textColumns: head.length }
}

export function verification({ verified, experimental }: CatalogueEntry): string {
  const detail = verified.detail.replace(/\.?$/, '.')
  return experimental ? `${detail} Uncertain: ${experimental.replace(/\.?$/, '.')}` : detail
}
