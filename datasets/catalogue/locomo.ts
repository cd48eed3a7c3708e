import type { DataFile } from '../../src/contract/benchmark.ts'

const GITHUB = 'https://raw.githubusercontent.com'
const OFFICIAL = `${GITHUB}/snap-research/locomo/3eb6f2c585f5e1699204e3c3bdf7adc5c28cb376`
const MEM0 = `${GITHUB}/mem0ai/mem0/aae5989e78a6188b3b047c104d960c9ad0927e75/evaluation`
const ZEP = `${GITHUB}/getzep/zep-papers/4b7f26cc76cca20743314ba9acb8c2cb6adc42f6/kg_architecture_agent_memory/locomo_eval`
const LICENCE = 'CC BY-NC 4.0 (non-commercial use only)'
const ZEP_LICENCE = 'CC BY-NC-SA 4.0 (non-commercial use only)'

export const conversations: DataFile = {
  path: 'locomo/locomo10.json',
  url: `${OFFICIAL}/data/locomo10.json`,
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
  url: `${MEM0}/metrics/llm_judge.py`,
  sha256: 'ac2e242f6ea0b817ba1b229ff9e5271f6846b7b8a9aefa8a5a5a81ea58df3b3c',
  bytes: 4872,
  licence: 'Apache-2.0',
}

export const mem0Prompts: DataFile = {
  path: 'locomo/published/prompts.py',
  url: `${MEM0}/prompts.py`,
  sha256: '407bea1c1453dc6832c234bb1ed936d401d796fabcc0b28337a47ba63517d3ba',
  bytes: 7266,
  licence: 'Apache-2.0',
}

export const officialPrompts: DataFile = {
  path: 'locomo/published/gpt_utils.py',
  url: `${OFFICIAL}/task_eval/gpt_utils.py`,
  sha256: '5fc977375878199735acd28fba5ae6f4d657fa0e000c0d2918a90c07b6035793',
  bytes: 15800,
  licence: LICENCE,
}

export const zepContext: DataFile = {
  path: 'locomo/published/zep_locomo_search.py',
  url: `${ZEP}/zep_locomo_search.py`,
  sha256: '5d659ffa05e721bfab447136ac0b1cf860873c3299578281858f5d1e0071be7d',
  bytes: 2919,
  licence: ZEP_LICENCE,
}

export const zepAnswers: DataFile = {
  path: 'locomo/published/zep_locomo_responses.py',
  url: `${ZEP}/zep_locomo_responses.py`,
  sha256: '6873a7ed3a5fbdf1b2ed354207bb2cbe16c6ec92f85c8656042d862af5de2046',
  bytes: 4517,
  licence: ZEP_LICENCE,
}

export const zepJudge: DataFile = {
  path: 'locomo/published/zep_locomo_eval.py',
  url: `${ZEP}/zep_locomo_eval.py`,
  sha256: '191246ca4a3384c3108e955b812c438442978bb0d95992c17776258db7a3ce62',
  bytes: 4585,
  licence: ZEP_LICENCE,
}
