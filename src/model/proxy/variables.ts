// Which variables name a provider, and how an adapter's own URL gets to the proxy.
import { type Env, readVariable } from '../../config/variables.ts'

interface Provider {
  /** Where its paths start at the proxy. */
  prefix: string
  url: string
  /** The official clients read the first, and other libraries one of the rest. */
  urlVariables: string[]
  keyVariables: string[]
  /** With one of these, a URL that the user has not set could take a client away from its host. */
  rivals?: string[]
}

const PROVIDERS: Provider[] = [
  {
    prefix: '',
    url: 'https://api.openai.com/v1',
    urlVariables: ['OPENAI_BASE_URL', 'OPENAI_API_BASE'],
    keyVariables: ['OPENAI_API_KEY'],
    rivals: ['AZURE_OPENAI_ENDPOINT', 'AZURE_OPENAI_API_KEY'],
  },
  {
    prefix: '/_anthropic',
    url: 'https://api.anthropic.com',
    urlVariables: ['ANTHROPIC_BASE_URL', 'ANTHROPIC_API_URL', 'ANTHROPIC_API_BASE'],
    keyVariables: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
  },
]

export interface Redirect {
  variable: string
  url: string
  prefix: string
}

/**
 * Once any of a provider's URLs is set, the others stay unset: libraries read them in different
 * orders, so filling one in would change some library's host.
 */
export function redirectsOf(env: Env): Redirect[] {
  const isSet = (name: string): boolean => readVariable(env, name) !== undefined
  return PROVIDERS.flatMap(({ prefix, url, urlVariables, keyVariables, rivals = [] }) => {
    const named = urlVariables.filter(isSet)
    const isImplied = named.length === 0 && keyVariables.some(isSet) && !rivals.some(isSet)
    return (isImplied ? urlVariables : named)
      .map((variable) => ({ variable, prefix, url: readVariable(env, variable) ?? url }))
      .filter((redirect) => isHttp(redirect.url))
  })
}

export function isHttp(url: string): boolean {
  return /^https?:\/\//i.test(url) && URL.canParse(url)
}

/** Without this, a client would send its request, and its key, to the user's proxy. */
export function withoutProxy(env: Env, host: string): Env {
  const add = (list = ''): string => (list.trim() === '*' ? list : list ? `${list},${host}` : host)
  return {
    NO_PROXY: add(env.NO_PROXY ?? env.no_proxy),
    no_proxy: add(env.no_proxy ?? env.NO_PROXY),
  }
}

export interface Router {
  through(url: string): string
  behind(url: string): string
}

// An adapter may have been loaded with a copy of this module.
const ROUTER = Symbol.for('memtrial.gateway')
const holder = globalThis as { [ROUTER]?: Router }

export function setRouter(router: Router | undefined): void {
  holder[ROUTER] = router
}

/** The address at which a provider's URL is counted, capped and replayed. Outside a run, the URL. */
export function throughGateway(url: string): string {
  return holder[ROUTER]?.through(url) ?? url
}

/** The provider's URL behind an address of the gateway. Any other text comes back as it is. */
export function behindGateway(url: string): string {
  return holder[ROUTER]?.behind(url) ?? url
}
