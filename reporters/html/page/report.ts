import './theme.ts'
import { showEvidence, startConversations } from './conversations.ts'
import { caseOf } from './load.ts'
import { showCase, showFiltered, startQuestions } from './questions.ts'

/** Goes to `#case=…`, `#evidence=…`, or filters such as `#cause=…`. */
function followHash(): void {
  if (!location.hash.includes('=')) return
  const place = new URLSearchParams(location.hash.slice(1))
  const question = caseOf(place.get('case'))
  const evidenced = caseOf(place.get('evidence'))
  if (question) showCase(question)
  else if (evidenced) showEvidence(evidenced)
  else showFiltered(place)
}

startQuestions()
startConversations()
followHash()
addEventListener('hashchange', followHash)
// A link to the place that the address already names changes no hash.
addEventListener('click', ({ target }) => {
  if (target instanceof HTMLAnchorElement && target.hash === location.hash) followHash()
})
