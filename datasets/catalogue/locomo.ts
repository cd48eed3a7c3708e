import type { DataFile } from '../../src/contract/benchmark.ts'

const GITHUB = 'https://raw.githubusercontent.com'
const LICENCE = 'CC BY-NC 4.0 (non-commercial use only)'

export const conversations: DataFile = {
  path: 'locomo/locomo10.json',
  url: `${GITHUB}/snap-research/locomo/3eb6f2c585f5e1699204e3c3bdf7adc5c28cb376/data/locomo10.json`,
  sha256: '79fa87e90f04081343b8c8debecb80a9a6842b76a7aa537dc9fdf651ea698ff4',
  bytes: 2_805_274,
  licence: LICENCE,
}

/** dial481's list of doubtful gold answers. */
export const audit: DataFile = {
  path: 'locomo/errors.json',
  url: `${GITHUB}/dial481/locomo-audit/9493fb4b4af4256ed17a18e8fd0b3cfdeec29539/errors.json`,
  sha256: 'f298ef46263fada20688a1d672be37d4f488c6da3b19343eea55ae5c1b5fe55e',
  bytes: 150_552,
  licence: LICENCE,
}

/** LoCoMo has no judge of its own; most published scores come from this one. */
export const mem0Judge: DataFile = {
  path: 'locomo/published/llm_judge.py',
  url: `${GITHUB}/mem0ai/mem0/aae5989e78a6188b3b047c104d960c9ad0927e75/evaluation/metrics/llm_judge.py`,
  sha256: 'ac2e242f6ea0b817ba1b229ff9e5271f6846b7b8a9aefa8a5a5a81ea58df3b3c',
  bytes: 4872,
  licence: 'Apache-2.0',
}
