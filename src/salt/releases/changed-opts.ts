/** How the default options of other releases differ from those of 3007. New options come last. */
import { Dict } from '../../semantics/values/dict.js';
import { Float } from '../../semantics/values/types.js';

/** Gives fresh copies of `stock`'s options, with `changes` and without `removed`. */
export function changedOpts(stock: () => Dict, changes: Dict, removed: readonly string[] = []): () => Dict {
  let opts: Dict | undefined;
  return () => {
    if (!opts) {
      opts = stock().update(changes);
      for (const name of removed) opts.delete(name);
    }
    return opts.lazyCopy();
  };
}

const BOTH_3006 = Dict.of({ gpg_decrypt_must_succeed: false, azurefs_update_interval: 60 });

export const MINION_3006 = Dict.of({
  grains_dns_lookup_timeout: 5,
  syndic_retries: 3,
  auth_retries: 0,
  encryption_algorithm: 'OAEP-SHA1',
  signing_algorithm: 'PKCS1v15-SHA1',
}).update(BOTH_3006);

export const MASTER_3006 = Dict.of({
  publish_timeout: 30,
  publish_signing_algorithm: 'PKCS1v15-SHA1',
  request_server_aes_session: 0,
  request_server_ttl: 0,
  minimum_auth_version: 3,
}).update(BOTH_3006);

const BOTH_3008 = Dict.of({
  git_pillar_proxy: '',
  git_pillar_depth: 1,
  git_pillar_ref_types: ['branch', 'tag', 'sha'],
  git_pillar_disable_saltenv_mapping: false,
  gitfs_proxy: '',
  gitfs_depth: 1,
  log_fmt_minion_id: '[%(minion_id)s]',
  state_max_parallel: 0,
  winrepo_proxy: '',
  winrepo_depth: 1,
  disable_aes_with_tls: false,
  use_os_truststore: false,
  'keys.cache_driver': 'localfs_key',
  'pillar.cache_driver': null,
  tracing: Dict.of({
    enabled: false,
    exporter: 'otlp-http',
    endpoint: '',
    service_name: '',
    sampler: 'parent_based',
    sampler_arg: new Float(1),
    resource_attributes: new Dict(),
    insecure: true,
    headers: new Dict(),
  }),
  metrics: Dict.of({
    enabled: false,
    exporter: 'otlp-http',
    endpoint: '',
    service_name: '',
    resource_attributes: new Dict(),
    insecure: true,
    headers: new Dict(),
    export_interval_seconds: 60,
    prometheus: Dict.of({ host: '127.0.0.1', port: 9464 }),
    histogram_boundaries: Dict.of({
      'salt.job.duration': [1, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10000, 30000, 60000],
      'salt.minion.exec.duration': [1, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10000],
      'salt.master.requests.duration': [1, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10000],
    }),
  }),
});

export const MINION_3008 = Dict.of({
  resource_pillar_key: 'resources',
  syndic_retries: 3,
  auth_retries: 0,
  encryption_algorithm: 'OAEP-SHA1',
  signing_algorithm: 'PKCS1v15-SHA1',
}).update(BOTH_3008);

export const MASTER_3008 = Dict.of({
  worker_pools_enabled: true,
  worker_pools: Dict.of({ default: Dict.of({ worker_count: 5, commands: ['*'] }) }),
  publish_timeout: 30,
  ssh_keepalive: true,
  ssh_keepalive_interval: 60,
  ssh_keepalive_count_max: 3,
  master_pubkey_signature: null,
  thin_exclude_saltexts: false,
  thin_saltext_allowlist: null,
  thin_saltext_blocklist: [],
  auth_events_pend_autosign_grains: false,
  cluster_pool_port: 4520,
  cluster_pub_fingerprint: null,
  cluster_secret: null,
  cluster_isolated_filesystem: false,
  cluster_max_log_size: null,
  cluster_max_voters: null,
  cluster_voter_health_check_interval: new Float(1),
  cluster_voter_timeout: new Float(10),
  cluster_min_voters: 3,
  cluster_demote_cooldown: new Float(60),
  cluster_auto_replace_voters: false,
  publish_signing_algorithm: 'PKCS1v15-SHA1',
  cluster_encryption_algorithm: 'OAEP-SHA1',
  request_server_aes_session: 0,
  request_server_ttl: 0,
  minimum_auth_version: 3,
  'eauth_tokens.cache_driver': null,
  'eauth_tokens.cluster_id': null,
}).update(BOTH_3008);

export const MASTER_SINCE_3007 = ['cluster_key_pass', 'cluster_id', 'cluster_peers', 'cluster_pki_dir'];
