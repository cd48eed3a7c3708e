import type { Http } from '../../src/adapter/http.ts'
import type { Call } from '../../src/contract/adapter.ts'

/** What is already gone counts as deleted, so that an interrupted `clear` can be repeated. */
export function deleteAt(http: Http, path: string, call: Call): Promise<void> {
  return http({ method: 'DELETE', path, onStatus: { 404: undefined } }, call)
}
