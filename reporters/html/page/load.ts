import type { PageCase, PageConversation, PageMemory } from '../data.ts'
import { byId } from './dom.ts'

export const cases: PageCase[] = JSON.parse(byId('case-data').textContent)

export const conversations: PageConversation[] = JSON.parse(byId('conversation-data').textContent)

const writtenMemories = cases.flatMap(({ hits }) =>
  hits.map(([memory]) => memory).filter((memory) => typeof memory !== 'number'),
)

export function memoriesOf({ hits }: PageCase): (PageMemory & { score?: number })[] {
  return hits.map(([memory, score]) => ({
    ...(typeof memory === 'number' ? (writtenMemories[memory] as PageMemory) : memory),
    score,
  }))
}

export function conversationOf(scenario: string | null): PageConversation | undefined {
  return conversations.find((conversation) => conversation.scenario === scenario)
}

export function caseOf(id: string | null): PageCase | undefined {
  return cases.find((item) => item.id === id)
}
