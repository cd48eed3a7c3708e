import { reaches } from '../../analysis/stats/metric.ts'
import { answerRequest, textsOf } from '../../benchmark/prompts.ts'
import { type Endpoint, missingEndpoint } from '../../config/endpoints.ts'
import type { Settings } from '../../config/schema.ts'
import type { Protocol } from '../../contract/benchmark.ts'
import type { Manifest } from '../../contract/manifest.ts'
import { lengthOf } from '../../model/exchange.ts'
import { hashOf } from '../../support/hash.ts'
import { agentAnswerer } from './agent.ts'
import { type Answerer, answererNamed } from './answerer.ts'
import { extractAnswer } from './extractive.ts'

export const IMPORTED = answererNamed('imported')

/** The one place that knows the kinds. `answeredRun` is a run whose answers are only judged again. */
export function chooseAnswerer(
  settings: Settings,
  protocol: Protocol,
  endpoint: Endpoint | undefined,
  answeredRun?: Manifest,
): Answerer {
  if (!reaches(settings.until, 'answer')) return answererNamed('none')
  if (answeredRun) return replayedAnswerer(answeredRun)
  const kind = settings.answerer ?? (endpoint ? 'model' : 'extractive')
  if (kind === 'extractive') return extractiveAnswerer(protocol, settings)
  if (kind === 'adapter') return ADAPTER_ANSWERER
  if (!endpoint) throw missingEndpoint('answer', `MEMTRIAL_ANSWERER=${kind}`)
  if (kind === 'agent') return agentAnswerer(protocol, endpoint, settings.agentSteps)
  return modelAnswerer(protocol, endpoint)
}

function modelAnswerer(protocol: Protocol, endpoint: Endpoint): Answerer {
  return {
    kind: 'model',
    fingerprint: {
      answerer: endpoint.model,
      answerParams: endpoint.params,
      answerPrompts: hashOf(textsOf([protocol.answer])),
    },
    model: {
      endpoint,
      estimate: (question, contextLength) => [
        lengthOf(answerRequest(protocol, question, '').messages) + contextLength,
      ],
    },
    fromHits: (question, { context, memories }, ask) =>
      ask('answer', {
        read: (reply) => reply,
        ...answerRequest(protocol, question, context, memories),
      }),
  }
}

function extractiveAnswerer(protocol: Protocol, { topK }: Settings): Answerer {
  return {
    ...answererNamed('extractive'),
    note: 'The extractive answerer only picks a passage from the retrieved memories.',
    isFallback: true,
    fromHits(question, { memories }) {
      // Only a reference point gives more than top-k, and it does not rank them.
      const isRanked = memories.length <= (question.topK ?? topK)
      return (
        protocol.answerWithoutModel?.(question, memories) ??
        extractAnswer(question.text, memories, isRanked)
      )
    },
  }
}

const ADAPTER_ANSWERER: Answerer = {
  ...answererNamed('adapter'),
  note: "The backend wrote its own answers, so they are not comparable with the answer model's.",
  withStore: { stage: 'answer', calls: 1, answer: (question, store) => store.answer(question) },
}

/** The answers are in the records already. */
function replayedAnswerer({ fingerprint, fallbacks }: Manifest): Answerer {
  const { answerer, answerParams, answerPrompts, agentSteps } = fingerprint
  return {
    kind: 'replayed',
    fingerprint: { answerer, answerParams, answerPrompts, agentSteps },
    isFallback: fallbacks.includes('answerer'),
  }
}
