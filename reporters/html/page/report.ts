import './theme.ts'
import type { PageBaseline } from '../data.ts'
import { followAddress } from './address.ts'
import { conversationView } from './conversations.ts'
import { indexById, readCases, readData } from './load.ts'
import { questionView } from './questions.ts'

const cases = readCases('case-data')
const [baseline] = readData<PageBaseline>('baseline')

if (baseline) {
  const earlierCases = indexById(readCases('baseline-data'))
  const earlierScores = new Map(baseline.scores)
  for (const item of cases) {
    const scores = earlierScores.get(item.id)
    const before = earlierCases.get(item.id)
    const { scoreNames } = baseline
    if (scores) item.change = { sides: ['Baseline', 'This run'], scoreNames, scores, before }
  }
}

followAddress([questionView(() => cases), conversationView(cases)])
