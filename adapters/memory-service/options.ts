import { z } from 'zod'
import { optionOrEnv } from '../../src/kit.ts'

/** The defaults are those of the vendor's Compose stack for development. */
function setting(variable: string, fallback: string, type: z.ZodType<string> = z.string()) {
  return type.optional().transform((given) => optionOrEnv(given, variable) ?? fallback)
}

const milliseconds = z.int().nonnegative()

const keycloak = z.strictObject({
  url: setting('KEYCLOAK_URL', 'http://localhost:8081', z.url()),
  realm: z.string().default('memory-service'),
  clientId: z.string().default('memory-service-client'),
  clientSecret: setting('KEYCLOAK_CLIENT_SECRET', 'change-me'),
  userPassword: z.string().default('benchmark'),
  provision: z.boolean().default(true),
  role: z.string().default('user'),
  adminRealm: z.string().default('master'),
  adminClientId: z.string().default('admin-cli'),
  adminUser: setting('KEYCLOAK_ADMIN', 'admin'),
  adminPassword: setting('KEYCLOAK_ADMIN_PASSWORD', 'admin'),
})

export const memoryServiceOptions = z.strictObject({
  baseUrl: setting('MEMORY_SERVICE_URL', 'http://localhost:8082', z.url()),
  apiKey: setting('MEMORY_SERVICE_API_KEY', 'agent-api-key-1'),
  adminApiKey: setting('MEMORY_SERVICE_ADMIN_API_KEY', 'cognition-processor-key-123'),
  login: z.enum(['keycloak', 'trusted']).default('keycloak'),
  keycloak: keycloak.prefault({}),
  userIdFormat: z
    .string()
    .regex(
      /^([^{}]|\{(convIdx|speakerA|speakerB)\})+$/,
      'expected text with no placeholders but {convIdx}, {speakerA} and {speakerB}',
    )
    .optional(),
  runSuffix: z.boolean().default(true),
  cognition: z.boolean().default(true),
  cognitionUrl: setting('MEMORY_SERVICE_COGNITION_URL', 'http://localhost:8090', z.url()),
  namespace: z.string().min(1).default('cognition.v1'),
  timeoutMs: milliseconds.default(600_000),
  pollMs: milliseconds.default(10_000),
  stableMs: milliseconds.default(90_000),
  settleMs: milliseconds.optional(),
  emptySteps: z.boolean().default(false),
  profile: z.boolean().default(true),
  searchType: z.enum(['semantic', 'fulltext']).default('semantic'),
  wordByWord: z.boolean().default(true),
})

export type Options = z.output<typeof memoryServiceOptions>
