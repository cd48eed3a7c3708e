import benchmark from '../../../../benches/longmemeval/benchmark.ts'
import { loadPath, scratchFile } from '../../../support/scratch.ts'

export const user = (content, has_answer) => ({ role: 'user', content, has_answer })
export const assistant = (content, has_answer) => ({ role: 'assistant', content, has_answer })

/** `sessions` are `[id, date, turns]`. */
export function recordOf(sessions, fields = {}) {
  return {
    question_id: 'q1',
    question_type: 'multi-session',
    question: 'How many?',
    answer: 3,
    question_date: '2023/05/30 (Tue) 23:40',
    haystack_session_ids: sessions.map(([id]) => id),
    haystack_dates: sessions.map(([, date]) => date),
    haystack_sessions: sessions.map(([, , turns]) => turns),
    answer_session_ids: sessions.map(([id]) => id).filter((id) => id.startsWith('answer')),
    ...fields,
  }
}

export function loadRecords(...records) {
  return loadPath(benchmark, scratchFile(JSON.stringify(records)))
}

export function protocolOf({ judge = 'builtin', files, ...options } = {}) {
  return benchmark.protocol({ judge, files, options: benchmark.options.parse(options) })
}
