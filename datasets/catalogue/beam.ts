import type { DataFile } from '../../src/contract/benchmark.ts'

const LICENCE = 'CC BY-SA 4.0'
const HUB = 'https://huggingface.co/datasets/Mohammadta'
const UP_TO_1M = `${HUB}/BEAM/resolve/3205395e897e7318c7b094ef4e6047b9b82dbb03/data`
const ONLY_10M = `${HUB}/BEAM-10M/resolve/9b2096193fe74e2837e4713e483351e19817773c/data`

const REPOSITORY = 'https://raw.githubusercontent.com/mohammadtavakoli78/BEAM'
const PAPER_COMMIT = `${REPOSITORY}/b2a3ee8ba12d68f83143dda191097dc3e028ddd3`
const OFFICIAL_COMMIT = `${REPOSITORY}/b2da22eac88bb0874c64665f13457eb99835774a`

function parquet(base: string, name: string, bytes: number, sha256: string): DataFile {
  return { path: `beam/${name}`, url: `${base}/${name}`, sha256, bytes, licence: LICENCE }
}

export const splits = {
  '100K': [
    parquet(
      UP_TO_1M,
      '100K-00000-of-00001.parquet',
      5_429_768,
      'c0519be25907005ba873c927c50877471d550873039d96c041554d0075a78ace',
    ),
  ],
  '500K': [
    parquet(
      UP_TO_1M,
      '500K-00000-of-00001.parquet',
      33_956_263,
      'af05921c979355038e1761b7cde3d2dd713200dd3071b278de0200f6c7f30122',
    ),
  ],
  '1M': [
    parquet(
      UP_TO_1M,
      '1M-00000-of-00001.parquet',
      66_156_374,
      '41b5acbbb55a586b1305514ef9d9fb03365d9b3331b598a1c2dd7603d93ef533',
    ),
  ],
  '10M': [
    parquet(
      ONLY_10M,
      '10M-00000-of-00002.parquet',
      153_844_664,
      '31d96fd47ec56221d202e68792f26c00e49467dd4b36ee105c36ebd19ef78ad5',
    ),
    parquet(
      ONLY_10M,
      '10M-00001-of-00002.parquet',
      189_980_875,
      'a4f13fe25af51d57405ae41008689c31d1421377f3efde56a024b441deb2ee65',
    ),
  ],
}

export type Tier = keyof typeof splits

export const CHAT_COUNTS: Record<Tier, number> = { '100K': 20, '500K': 35, '1M': 35, '10M': 10 }

/** Upstream's spelling. */
export const SHORTENED_NAME = 'chat_trunecated.json'

const SHORTENED_CHATS: Record<Tier, number[]> = {
  '100K': [5, 7, 10, 11, 12, 16, 17, 18, 19, 20],
  '500K': [],
  '1M': [6, 11, 12, 13, 14, 18, 19, 20, 21, 24, 25, 26, 28, 30, 33, 34],
  '10M': [1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
}

// The shortened chats of the larger tiers are pinned by their commit alone.
const SHORTENED_HASHES: Record<string, string> = {
  '100K/5': '7d4bbb737bb9fc8430500903af321ba681708f472e42a34bd6f5da8ac548dd9a',
  '100K/7': 'b3e2d90a1d27970161ec2f179f2a382833bb186a1fdf19b28dfc9cc6aefdf3af',
  '100K/10': 'b420ff71ac33686522b8c4f80296a5bfc123d80faf3060ce5e6e91ef730b9aaf',
  '100K/11': 'f3266874081e5a6048727e3cf4ceda9884b357042293f4d57ade9558ee4b9685',
  '100K/12': '0229c8ad4fbdd675304bf7832fa3e48a7512493897eb3b68f41d0cf947dcc6e0',
  '100K/16': 'a90a86bfe313ce0f6082a69188a500fc2afad2fe86f2fdb1a21c7610ca2a3385',
  '100K/17': 'fb2067c1ee096dea1cff5cb0f9eafc88e7c6fea41014aebf9ac96ad4a30592bd',
  '100K/18': '0b6224918bb4ffa5e51f22b77d40881daeba233d664c7957fe8937a4a2d75ed2',
  '100K/19': 'dece8764492998bb88c2ec75597bc31c36629483ed1813a6dccdac78ce01bc34',
  '100K/20': '774a329b9c43eba22145aadd43203ab6d9a31c1486c70b10b1e2d40908b46758',
}

/** The cut that the official harness ingests in place of the full chat, where there is one. */
export function shortenedChat(tier: Tier, id: string): DataFile | undefined {
  if (!SHORTENED_CHATS[tier].includes(Number(id))) return undefined
  const path = `chats/${tier}/${id}/${SHORTENED_NAME}`
  return {
    path: `beam/${path}`,
    url: `${PAPER_COMMIT}/${path}`,
    sha256: SHORTENED_HASHES[`${tier}/${id}`],
    licence: LICENCE,
  }
}

export const officialPrompts: DataFile = {
  path: 'beam/published/prompts.py',
  url: `${OFFICIAL_COMMIT}/src/prompts.py`,
  sha256: '81fe51ab2bcd7e8ad218b3a9a969a340c38d31f90ac2d93fa78a3bb890ba157b',
  bytes: 633_361,
  licence: 'Not confirmed; reported as MIT',
}

/** Holds the same-event prompt, which is the same at both commits. */
export const officialMetrics: DataFile = {
  path: 'beam/published/compute_metrics.py',
  url: `${PAPER_COMMIT}/src/evaluation/compute_metrics.py`,
  sha256: '0715226375e9d24646c49c504194ba61cfb26d39415da5ebe9bdc4c6dcd3726c',
  bytes: 19_806,
  licence: 'None stated',
}
