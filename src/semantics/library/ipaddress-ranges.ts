/** The special ranges behind ipaddress's `is_private` and its like, as Python 3.10's last releases list them. */
import { type IpAddress, ipNetwork } from './ipaddress.js';

type Test = (address: IpAddress) => boolean;

function within(list: string): Test {
  // Parsed at the first use, since every command would wait for it.
  let networks: ReturnType<typeof ipNetwork>[] | undefined;
  return (address) => {
    networks ??= list.split(/\s+/).map((text) => ipNetwork(text));
    return networks.some((network) => network.contains(address.mapped ?? address));
  };
}

const inPrivateBlock = within(`0.0.0.0/8 10.0.0.0/8 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24
  192.0.2.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 240.0.0.0/4
  ::/127 64:ff9b:1::/48 100::/64 2001::/23 2001:db8::/32 2002::/16 3fff::/20 fc00::/7 fe80::/10`);
const isGloballyReachable = within(`192.0.0.9 192.0.0.10
  2001:1::1 2001:1::2 2001:3::/32 2001:4:112::/48 2001:20::/28 2001:30::/28`);

export const isPrivate: Test = (address) => inPrivateBlock(address) && !isGloballyReachable(address);
export const isLoopback = within('127.0.0.0/8 ::1');
export const isLinkLocal = within('169.254.0.0/16 fe80::/10');
export const isSiteLocal = within('fec0::/10');
export const isMulticast = within('224.0.0.0/4 ff00::/8');
export const isUnspecified = within('0.0.0.0 ::');
export const isReserved = within(
  '240.0.0.0/4 ::/3 4000::/2 8000::/2 c000::/3 e000::/4 f000::/5 f800::/6 fe00::/9',
);
