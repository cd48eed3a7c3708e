import { readBody, sendJson, serve } from './server.ts'

export const verdict = (correct) =>
  JSON.stringify({
    reason: 'Scripted.',
    label: correct ? 'CORRECT' : 'WRONG',
    score: Number(correct),
  })

/**
 * An OpenAI-compatible server on loopback, until the current test ends.
 *
 * `model.answer(call)` and `model.judge(call)` may be replaced between runs. `call` is
 * `{ role, prompt, body, headers, response }`. They return the reply's text, or
 * `{ status, body, headers }`, or nothing once they have dealt with `response` themselves.
 * `model.env` points a run at the server, and `model.calls` lists what it got. The probe for
 * the served model is kept apart: `model.probe` answers it, and `model.probes` counts it.
 */
export async function startModel({ answer = answerByHash, judge = () => verdict(true) } = {}) {
  const probe = ({ body }) => ({ status: 200, body: completion('OK', body.model) })
  const model = { answer, judge, probe, calls: [], probes: 0, inFlight: 0, mostInFlight: 0 }
  const { url } = await serve(async (request, response) => {
    if (request.method === 'GET') return sendJson(response, 200, model.listing ?? {})
    const text = await readBody(request).catch(() => undefined)
    if (text === undefined) return
    const body = JSON.parse(text)
    const prompt = body.messages.map((message) => message.content).join('\n')
    const role = body.model === 'judge-model' ? 'judge' : 'answer'
    const call = { role, prompt, body, headers: request.headers }
    if (prompt === 'Say OK.') {
      model.probes++
      const reply = await model.probe(call)
      return sendJson(response, reply.status, reply.body ?? {})
    }
    model.calls.push(call)
    model.mostInFlight = Math.max(model.mostInFlight, ++model.inFlight)
    const reply = await model[role]({ ...call, response })
    model.inFlight--
    if (typeof reply === 'string') sendJson(response, 200, completion(reply, body.model, prompt))
    else if (reply)
      sendJson(
        response,
        reply.status,
        reply.body ?? { error: { message: 'Scripted failure.' } },
        reply.headers,
      )
  })
  return Object.assign(model, {
    url: `${url}/v1`,
    env: {
      MEMTRIAL_ANSWER_BASE_URL: `${url}/v1`,
      MEMTRIAL_ANSWER_MODEL: 'answer-model',
      MEMTRIAL_JUDGE_MODEL: 'judge-model',
    },
    /** The calls since this was last asked, by role. */
    takeCounts() {
      const calls = model.calls.splice(0)
      const count = (role) => calls.filter((call) => call.role === role).length
      return { answer: count('answer'), judge: count('judge') }
    },
  })
}

export function completion(content, model = 'model', prompt = '', finishReason = 'stop') {
  return {
    model: `${model}-served`,
    choices: [{ finish_reason: finishReason, message: { role: 'assistant', content } }],
    usage: { prompt_tokens: Math.ceil(prompt.length / 4), completion_tokens: 10 },
  }
}

/** The same for one prompt and different for another, as from a model at temperature 0. */
export function answerByHash({ prompt }) {
  return `answer ${hashOf(prompt)}`
}

export function hashOf(text) {
  return [...text].reduce((hash, letter) => (hash * 31 + letter.codePointAt(0)) % 1_000_003, 7)
}
