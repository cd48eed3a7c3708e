// What a deeper search adds to the record of a miss. It changes no score.

import type { CaseRecord, RankedPiece } from '../../contract/record.ts'

export type Fields = Partial<CaseRecord>

export function isMiss({ pieces = [] }: Fields): boolean {
  return pieces.some(({ rank }) => !rank)
}

/** `deeper` is the same evidence, ranked in the deeper search. */
export function withProbe(fields: Fields, deeper: RankedPiece[], probeDepth: number): Fields {
  if (!isMiss(fields)) return fields
  const pieces = fields.pieces?.map((piece, at) =>
    piece.rank ? piece : { ...piece, probeRank: deeper[at]?.rank },
  )
  // What comes back was stored, which no list has to confirm.
  const isStored = pieces?.every(({ rank, probeRank }) => rank ?? probeRank)
  const trace = fields.trace && isStored ? { ...fields.trace, stored: 1 } : fields.trace
  return { ...fields, pieces, trace, probeDepth }
}
