import { vi } from 'vitest'
import { describeAgentCore } from './bedrock-agentcore.cases.ts'

vi.mock('../../../src/adapter/require.ts', async (importOriginal) => ({
  ...(await importOriginal()),
  importPeer: () => import('./doubles/aws-sdk.ts'),
}))

describeAgentCore()
