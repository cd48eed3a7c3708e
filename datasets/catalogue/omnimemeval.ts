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
