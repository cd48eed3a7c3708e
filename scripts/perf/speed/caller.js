// An adapter that times equal calls to a model, in turn directly and through the gateway.
import { writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { behindGateway } from 'memtrial'

const WARM_UP = 300
const CALLS = 1000
const INSTRUCTIONS = 'Extract the facts that the speakers state about themselves.\n'.repeat(150)

function timeCall(baseUrl, number) {
  const content = `${INSTRUCTIONS}Today is ${new Date().toISOString()}. Session ${number}.`
  const body = JSON.stringify({ model: 'gpt-4o-mini', messages: [{ role: 'user', content }] })
  const startMs = performance.now()
  return new Promise((resolve, reject) => {
    const sent = request(`${baseUrl}/chat/completions`, { method: 'POST' }, (response) => {
      if (response.statusCode !== 200) reject(new Error(`Status ${response.statusCode}`))
      response.resume().on('end', () => resolve(performance.now() - startMs))
    })
    sent.on('error', reject).end(body)
  })
}

const median = (times) => times.slice(WARM_UP).sort((a, b) => a - b)[CALLS / 2]

async function measure() {
  const gateway = process.env.OPENAI_BASE_URL
  const times = { direct: [], paid: [], replayed: [] }
  for (let number = 0; number < WARM_UP + CALLS; number++) {
    times.direct.push(await timeCall(behindGateway(gateway), number))
    times.paid.push(await timeCall(gateway, number))
    times.replayed.push(await timeCall(gateway, number))
  }
  const medians = Object.entries(times).map(([name, each]) => [name, median(each)])
  writeFileSync('medians.json', JSON.stringify(Object.fromEntries(medians)))
}

let measuring

export default {
  name: 'caller',
  open: () => ({
    add() {
      measuring ??= measure()
      return measuring
    },
    search: () => [],
  }),
}
