/** Made-up values for the grains that every real minion has and no platform can know. */

import { hash } from 'node:crypto';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { textOf } from '../../semantics/values/types.js';
import { tell } from '../../semantics/values/watch.js';

/** The grains of a minion that has stand-ins among them. It tells `onRead` when one is looked up by name. */
export class GrainsWithStandIns extends Dict {
  onRead: ((name: string) => void) | undefined = undefined;
  /** Told of each name that is looked for and not there. */
  asker: { askForGrain(name: Value): void } | undefined = undefined;

  /** Fills in what `own` lacks. */
  static over(own: Dict, id: string): GrainsWithStandIns {
    const lacking: Value[] = [];
    standInsFor(own, id).each((value, name) => own.has(name) || lacking.push(name, value));
    return new GrainsWithStandIns(own, new Dict(lacking));
  }

  private constructor(
    own: Dict,
    readonly standIns: Dict,
  ) {
    super();
    this.extend(own);
    this.extend(standIns);
  }

  override get(key: Value): Value | undefined {
    const value = super.get(key);
    if (value !== undefined && this.standIns.get(key) === value) this.onRead?.(key as string);
    if (value === undefined) this.asker?.askForGrain(key);
    return value;
  }

  override has(key: Value): boolean {
    const isThere = super.has(key);
    if (!isThere) this.asker?.askForGrain(key);
    return isThere;
  }

  /** Whether it has a grain of that name that is not made up, so that reading it has no effect. */
  isReal(key: Value): boolean {
    return super.has(key) && !this.standIns.has(key);
  }

  /** A read of a stand-in warns, so no result that a real minion gave may serve it. */
  protected override observed(key: Value): Value | undefined {
    const value = super.get(key);
    return value !== undefined && this.standIns.get(key) === value ? ['a stand-in', value] : value;
  }
}

export function askerOf(grains: Dict): object | undefined {
  return grains instanceof GrainsWithStandIns ? grains.asker : undefined;
}

/** A grain's value, unless it is made up. */
export function realGrain(grains: Dict, name: string): Value | undefined {
  tell(grains, Dict.VALUE, name);
  return grains instanceof GrainsWithStandIns && grains.standIns.has(name) ? undefined : grains.get(name);
}

// From the ranges that are set aside for documentation.
const [IP4, IP6, MAC] = ['192.0.2.10', '2001:db8::10', '00:00:5e:00:53:01'];
const [GATEWAY4, GATEWAY6, RESOLVER] = ['192.0.2.1', '2001:db8::1', '192.0.2.53'];

function standInsFor(own: Dict, id: string): Dict {
  const digest = hash('sha256', id, 'hex');
  const name = textOf(own.get('fqdn')) ?? id;
  const host = textOf(own.get('host')) ?? name.split('.')[0];
  const fqdn = name.includes('.') ? name : `${host}.${textOf(own.get('domain')) ?? 'example.com'}`;
  const domain = fqdn.slice(fqdn.indexOf('.') + 1);
  const isLinux = own.get('kernel') === 'Linux';
  return Dict.of({
    host,
    localhost: host,
    nodename: host,
    fqdn,
    fqdns: [fqdn],
    domain,
    master: 'salt',
    // As Salt's `get_server_id` works it out.
    server_id: Number.parseInt(digest.slice(-8), 16) % 2 ** 31,
    ipv4: ['127.0.0.1', IP4],
    ipv6: ['::1', IP6],
    fqdn_ip4: [IP4],
    fqdn_ip6: [IP6],
    ip_interfaces: Dict.of({ lo: ['127.0.0.1', '::1'], eth0: [IP4, IP6] }),
    ip4_interfaces: Dict.of({ lo: ['127.0.0.1'], eth0: [IP4] }),
    ip6_interfaces: Dict.of({ lo: ['::1'], eth0: [IP6] }),
    hwaddr_interfaces: Dict.of({ lo: '00:00:00:00:00:00', eth0: MAC }),
    ip_gw: isLinux || undefined,
    ip4_gw: isLinux ? GATEWAY4 : undefined,
    ip6_gw: isLinux ? GATEWAY6 : undefined,
    dns: own.get('kernel') === 'Windows' ? undefined : resolver(domain),
    num_cpus: 2,
    cpu_model: 'QEMU Virtual CPU',
    mem_total: 4096,
    swap_total: 0,
    virtual: 'kvm',
    manufacturer: 'QEMU',
    productname: 'Standard PC',
    biosversion: '1.0',
    serialnumber: digest.slice(0, 10),
    uuid: digest.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5'),
    disks: ['sda'],
    ssds: [],
    locale_info: Dict.of({
      defaultlanguage: 'en_US',
      defaultencoding: 'UTF-8',
      detectedencoding: 'utf-8',
      timezone: 'UTC',
    }),
    ...(isLinux && {
      kernelrelease: '6.1.0',
      kernelversion: '#1 SMP',
      kernelparams: [],
      machine_id: digest.slice(0, 32),
      cpu_flags: ['fpu', 'lm', 'sse', 'sse2'],
      gpus: [],
      num_gpus: 0,
      efi: false,
      path: '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin',
    }),
    selinux:
      own.get('os_family') === 'RedHat' ? Dict.of({ enabled: true, enforced: 'Enforcing' }) : undefined,
  });
}

function resolver(domain: string): Dict {
  return Dict.of({
    nameservers: [RESOLVER],
    ip4_nameservers: [RESOLVER],
    ip6_nameservers: [],
    sortlist: [],
    domain,
    search: [domain],
    options: [],
  });
}
