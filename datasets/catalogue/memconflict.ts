import type { DataFile } from '../../src/contract/benchmark.ts'

const LICENCE = 'None stated: all rights reserved, do not redistribute'
const OFFICIAL = 'https://raw.githubusercontent.com/TaoZhen1110/MemConflict'
const CODE = `${OFFICIAL}/17cbc14abfd606ef832b526dc7941872a8de6027/Evaluation`
const HERMES =
  'https://raw.githubusercontent.com/EngTurtle/hermes-memconflict/cb026d496ca0ff199199711200429e6cbd003ed9'

/** The 30-persona release. Older commits hold a smaller file of the same name. */
export const personas: DataFile = {
  path: 'memconflict/Step4_4.jsonl',
  url: `${OFFICIAL}/ec51d5d36e87f7665d1337f3a88cbde95fc2a964/Data/Step4_4.jsonl`,
  sha256: '8ef9ec8589eccb86f63ab3a819a9180217405351a8d5846866721ea74babe092',
  bytes: 39_671_712,
  licence: LICENCE,
}

export const officialJudge: DataFile = {
  path: 'memconflict/published/eval_scoring.py',
  url: `${CODE}/eval_scoring.py`,
  sha256: 'dea71ccb9058a5652ccf267143630851c7deffefeee5dde4c3b86386875d63f2',
  bytes: 53_797,
  licence: LICENCE,
}

export const officialRunner: DataFile = {
  path: 'memconflict/published/eval_memzero.py',
  url: `${CODE}/eval_memzero.py`,
  sha256: '38d44bc4c796f2850ffcc9cf15f7aeff09607dfca518e5aaa88aa1e6dcafd5e3',
  bytes: 40_473,
  licence: LICENCE,
}

export const penaltyPatch: DataFile = {
  path: 'memconflict/published/make_penalty_judge_evaldir.py',
  url: `${HERMES}/benchmark/make_penalty_judge_evaldir.py`,
  sha256: '65b2393152ef07d8a8b37517d63476a0ccec81832cf7999a661df8c856fe6bc2',
  bytes: 10_051,
  licence: LICENCE,
}
