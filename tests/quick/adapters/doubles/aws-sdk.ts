const ROUTES = {
  createEvent: 'events',
  listMemoryExtractionJobs: 'extractionJobs',
  listMemoryRecords: 'memoryRecords',
  retrieveMemoryRecords: 'retrieve',
  batchDeleteMemoryRecords: 'memoryRecords/batchDelete',
}

const isDate = (name) => /^(eventTimestamp|timestamp|createdAt)$/.test(name)

/** Stands in for AWS's SDK, which `npm test` does without. The live suite uses the real one. */
export class BedrockAgentCore {
  constructor({ endpoint, region, credentials }) {
    const authorization = `Credential=${credentials.accessKeyId}/${region}/bedrock-agentcore/`
    async function send(method, path, input, { abortSignal: signal }) {
      const body = JSON.stringify(input, (name, value) =>
        isDate(name) ? Date.parse(value) / 1000 : value,
      )
      const headers = { authorization, 'content-type': 'application/json' }
      const response = await fetch(`${endpoint}/memories/${path}`, {
        method,
        headers,
        body,
        signal,
      })
      const text = await response.text()
      if (response.ok) {
        return JSON.parse(text, (name, value) => (isDate(name) ? new Date(value * 1000) : value))
      }
      throw Object.assign(new Error(text), {
        $metadata: { httpStatusCode: response.status },
        $response: { headers: Object.fromEntries(response.headers) },
      })
    }
    for (const [operation, route] of Object.entries(ROUTES)) {
      this[operation] = ({ memoryId, ...input }, options) =>
        send('POST', `${memoryId}/${route}`, input, options)
    }
    this.deleteEvent = ({ memoryId, actorId, sessionId, eventId }, options) => {
      const event = `sessions/${sessionId}/events/${encodeURIComponent(eventId)}`
      return send('DELETE', `${memoryId}/actor/${actorId}/${event}`, undefined, options)
    }
  }

  destroy() {}
}
