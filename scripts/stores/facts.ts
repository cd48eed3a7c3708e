// A store of reworded facts without ids, for the figures in docs/retrieval.md. LoCoMo's own
// `observation` facts take the place of an extraction model, so MEMTRIAL_DATASET must name its file.

import { readFileSync } from 'node:fs'
import type { Adapter } from '../../src/kit.ts'
import { keywordStore } from './keyword.ts'

type Observations = Record<string, Record<string, [text: string, cited: unknown][]>>

/** With `loseEvery: 4`, every fourth session is lost. */
export default ({ loseEvery = Infinity }: { loseEvery?: number }): Adapter => {
  const items: { observation: Observations }[] = JSON.parse(
    readFileSync(process.env.MEMTRIAL_DATASET ?? '', 'utf8'),
  )
  return {
    name: 'facts',
    open: ({ index }) =>
      keywordStore((sessions) =>
        sessions.flatMap((_, at) => {
          if ((at + 1) % loseEvery === 0) return []
          const bySpeaker = items[index]?.observation[`session_${at + 1}_observation`] ?? {}
          return Object.values(bySpeaker).flatMap((facts) => facts.map(([text]) => ({ text })))
        }),
      ),
  }
}
