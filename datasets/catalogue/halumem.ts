import type { DataFile } from '../../src/contract/benchmark.ts'

const LICENCE = 'CC BY-NC-ND 4.0 (non-commercial use only)'
const DATA =
  'https://huggingface.co/datasets/IAAR-Shanghai/HaluMem/resolve/cb04336aa1b732d4b24f5186c552456b4099806e'
const CODE =
  'https://raw.githubusercontent.com/MemTensor/HaluMem/59402b9d662507406b584047d1982e0cbf453a0f'

export const medium: DataFile = {
  path: 'halumem/HaluMem-Medium.jsonl',
  url: `${DATA}/HaluMem-Medium.jsonl`,
  sha256: '486fbc130a5c8781a2af27ffa508a1d7855245137aa449c193ac4d29c45634e7',
  bytes: 33_511_525,
  licence: LICENCE,
}

export const long: DataFile = {
  path: 'halumem/HaluMem-Long.jsonl',
  url: `${DATA}/HaluMem-Long.jsonl`,
  sha256: 'dfdbed570b402b7b8c17e0d7808fc6f3ae7a53b6144f18feb16bbdd3f55cb0c9',
  bytes: 106_535_674,
  licence: LICENCE,
}

export const officialJudges: DataFile = {
  path: 'halumem/published/eval_tools.py',
  url: `${CODE}/eval/eval_tools.py`,
  sha256: '0c08e5ecb8c93945bafc4bd0336bd6c9756b40d175f442ce44aca4a43169ee3b',
  bytes: 16_642,
  licence: LICENCE,
}

export const officialAnswers: DataFile = {
  path: 'halumem/published/prompts.py',
  url: `${CODE}/eval/prompts.py`,
  sha256: '641a9e89c8a42cedb83feed47543ab35cbd80cb80fb515c0a7afab60fe259a58',
  bytes: 8_509,
  licence: LICENCE,
}
