import { BlockList, isIP } from 'node:net'
import type * as Library from '@pydantic/genai-prices'
import type { Price } from '../config/schema.ts'
import { loadNow } from '../support/package.ts'
import type { TokenUsage } from './exchange.ts'

export const PRICE_LIBRARY = '@pydantic/genai-prices'

/** What the budget assumes of a remote model with no price: more than most models cost. */
export const CAUTIOUS_PRICE: Price = { input: 5, output: 25 }
export const CAUTIOUS_RATE = `a cautious $${CAUTIOUS_PRICE.input} in and $${CAUTIOUS_PRICE.output} out per million tokens`

/** A model, and where it is served. */
export interface Target {
  model: string
  baseUrl: string
}

/** What one call costs, in US dollars. */
export type Tariff = (usage: TokenUsage) => number

// Nobody can run these at home, so a local address is a proxy and the bill is real.
const CLOSED_WEIGHTS =
  /^(?:gpt-\d|chatgpt|text-embedding-(?:3|ada)|o\d|claude|gemini|grok-[3-9]|mistral-medium|nova-|sonar|qwen[\d.]*-(?:max|plus|turbo|flash))/i
// Ollama's size tags and weight files, which community models carry under borrowed names.
const LOCAL_WEIGHTS = /:\d+(?:\.\d+)?b\b|gguf/i

const LOCAL_NAME = /^[^.:]+$|\.(?:localhost|local|internal|lan|home\.arpa|ts\.net)$/
const PRIVATE_NETWORKS = [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '::/127',
  'fc00::/7',
  'fe80::/10',
]

/** Whether a server is on this machine or a private network, going by its address alone. */
export function isLocal(baseUrl: string): boolean {
  const host = new URL(baseUrl).hostname.replace(/^\[|\]$/g, '')
  if (!isIP(host)) return LOCAL_NAME.test(host)
  const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 4 ? 'ipv4' : 'ipv6')
  const networks = new BlockList()
  for (const network of PRIVATE_NETWORKS) {
    const [address = '', prefix] = network.split('/')
    networks.addSubnet(address, Number(prefix), familyOf(address))
  }
  return networks.check(host, familyOf(host))
}

/** The user's price, or else the list price, if either is known. */
export function tariffOf(
  { model, baseUrl }: Target,
  userPrices: Record<string, Price>,
): Tariff | undefined {
  // Without a router's or a cloud's prefix, as in openai/gpt-4o or us.anthropic.claude-….
  const bare = model.replace(/^.*(?:\/|\banthropic\.)/, '')
  const prices = new Map(Object.entries(userPrices))
  const own =
    prices.get(model) ?? prices.get(bare) ?? prices.get(bare.replace(/-\d{4}-\d\d-\d\d$/, ''))
  if (own) return tariffAt(own)
  if (isLocal(baseUrl) && (!CLOSED_WEIGHTS.test(bare) || LOCAL_WEIGHTS.test(model)))
    return undefined
  return (
    listTariff(model, { providerApiUrl: baseUrl }) ??
    listTariff(bare, {}) ??
    listTariff(model, { providerId: 'openrouter' }) ??
    // The library does not know OpenAI's embedders by their names alone.
    listTariff(bare, { providerId: 'openai' })
  )
}

export function tariffAt(price: Price): Tariff {
  return ({ inputTokens, outputTokens, cachedInputTokens = 0 }) => {
    const cached = Math.min(cachedInputTokens, inputTokens)
    const input = (inputTokens - cached) * price.input + cached * (price.cachedInput ?? price.input)
    return (input + outputTokens * price.output) / 1e6
  }
}

function listTariff(model: string, where: Library.PriceOptions): Tariff | undefined {
  const { calcPrice } = loadNow<typeof Library>(PRICE_LIBRARY)
  const found = calcPrice({ input_tokens: 1 }, model, where)
  if (!found) return undefined
  const provider = { ...found.provider, models: [found.model] }
  return ({ inputTokens, outputTokens, cachedInputTokens = 0, cacheWriteTokens = 0 }) => {
    const cached = Math.min(cachedInputTokens, inputTokens)
    const usage = {
      input_tokens: inputTokens,
      cache_read_tokens: cached,
      cache_write_tokens: Math.min(cacheWriteTokens, inputTokens - cached),
      output_tokens: outputTokens,
    }
    return (calcPrice(usage, model, { provider }) as Library.PriceCalculation).total_price
  }
}

/** Says that the cautious price is in use, and gives the line that replaces it. */
export function describeCautiousPrice(models: string[], userPrices: Record<string, Price>): string {
  const added = Object.fromEntries(models.map((model) => [model, CAUTIOUS_PRICE]))
  return (
    `No price is known for ${models.join(' and ')}, so the budget counts ${CAUTIOUS_RATE}. ` +
    `Put the real price into this line: MEMTRIAL_PRICES='${JSON.stringify({ ...userPrices, ...added })}'`
  )
}
