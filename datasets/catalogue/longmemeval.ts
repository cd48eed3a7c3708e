import type { DataFile } from '../../src/contract/benchmark.ts'

const LICENCE = 'MIT'
const DATA =
  'https://huggingface.co/datasets/xiaowu0162/longmemeval-cleaned/resolve/98d7416c24c778c2fee6e6f3006e7a073259d48f'
const CODE =
  'https://raw.githubusercontent.com/xiaowu0162/LongMemEval/9e0b455f4ef0e2ab8f2e582289761153549043fc'

function release(name: string, bytes: number, sha256: string): DataFile {
  return { path: `longmemeval/${name}`, url: `${DATA}/${name}`, sha256, bytes, licence: LICENCE }
}

export const splits = {
  oracle: [
    release(
      'longmemeval_oracle.json',
      15_388_478,
      '821a2034d219ab45846873dd14c14f12cfe7776e73527a483f9dac095d38620c',
    ),
  ],
  s: [
    release(
      'longmemeval_s_cleaned.json',
      277_383_467,
      'd6f21ea9d60a0d56f34a05b609c79c88a451d2ae03597821ea3d5a9678c3a442',
    ),
  ],
  m: [
    release(
      'longmemeval_m_cleaned.json',
      2_737_100_077,
      '9d79e5524794a2e6900a3aa9cb7d9152c5a3e8319c9a87c25494ba1eacee495f',
    ),
  ],
} satisfies Record<string, [DataFile]>

export const officialGrader: DataFile = {
  path: 'longmemeval/evaluate_qa.py',
  url: `${CODE}/src/evaluation/evaluate_qa.py`,
  sha256: 'ecce9c4c79dc89d99534ac17b383a5cbb5b9f0c69ee98adaf0684742e3d95251',
  bytes: 7_436,
  licence: LICENCE,
}

export const officialAnswers: DataFile = {
  path: 'longmemeval/run_generation.py',
  url: `${CODE}/src/generation/run_generation.py`,
  sha256: '4f1eb3c69d7ad40f04065b9c0bc86f6582441018fc6ff751d162d66c95baf672',
  bytes: 21608,
  licence: LICENCE,
}
