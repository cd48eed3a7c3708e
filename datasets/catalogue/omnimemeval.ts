import type { DataFile } from '../../src/contract/benchmark.ts'

const COMMIT =
  'https://raw.githubusercontent.com/MemTensor/OmniMemEval/7df23bc13017cd9286d36f2afb8daa42b8b6c4dd'
const LICENCE = 'Apache-2.0'

export const omniPrompts: DataFile = {
  path: 'omnimemeval/prompts.py',
  url: `${COMMIT}/scripts/utils/prompts.py`,
  sha256: '0e0eadc6a476a89f8d5f8b60e37a0139585b998e228152e66a95109bedb71bbe',
  bytes: 14_460,
  licence: LICENCE,
}

/** Holds the system message of its BEAM judges. */
export const omniBeamGrader: DataFile = {
  path: 'omnimemeval/beam_eval.py',
  url: `${COMMIT}/scripts/beam/beam_eval.py`,
  sha256: '20bfbb347c1be62fdc798046cfc2fca2237d6af34d62179673aa15d4e8d83c4e',
  bytes: 18_155,
  licence: LICENCE,
}

/** Has the heading for a store that both speakers share. */
export const omniLocomoAnswers: DataFile = {
  path: 'omnimemeval/locomo_responses.py',
  url: `${COMMIT}/scripts/locomo/locomo_responses.py`,
  sha256: '3f0e455e85328d2a5d6f34e189c6f303b757569b1df5a833fc72502853eac75e',
  bytes: 12781,
  licence: LICENCE,
}
