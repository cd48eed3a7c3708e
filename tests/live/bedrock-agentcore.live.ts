import { beforeAll, expect, test, vi } from 'vitest'
import { describeAgentCore, subject } from '../quick/adapters/bedrock-agentcore.cases.ts'
import { exercise } from '../quick/adapters/kit/drive.ts'
import { npmEnv } from './support/install.ts'

// AWS is not contacted: its own SDK signs and sends the requests, and reads the double's replies.

beforeAll(async () => {
  const { modules } = await npmEnv('agentcore', ['@aws-sdk/client-bedrock-agentcore@3.1188.0'])
  vi.stubEnv('NODE_PATH', modules)
})

describeAgentCore()

test('every request is signed', async () => {
  const { requests } = await exercise(subject)
  expect(new Set(requests.map(({ route }) => route)).size).toBe(6)
  for (const { headers } of requests) {
    expect(headers.authorization).toMatch(/^AWS4-HMAC-SHA256 .*Signature=[0-9a-f]{64}$/)
  }
})
