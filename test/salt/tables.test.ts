import { describe, expect, test } from 'vitest';
import { inOtherReleases, TABLES } from '../../src/salt/releases/tables.js';

describe("the tables of Salt's modules", () => {
  test.each([
    ['a virtual name', 'cmd.run'],
    ['a function alias', 'pkg.list_pkgs'],
    ['__func_alias__', 'service.reload'],
    ['__virtual_aliases__', 'moby.ps'],
    ["Windows's variant", 'pkg.refresh_db'],
    ['a function that only Windows has', 'user.getUserSid'],
    ['a function that a library makes', 'testinfra.package'],
  ])('know %s', (_, name) => {
    expect(TABLES[3007].has('modules', name)).toBe(true);
  });

  test.each(['cmdmod.run', 'aptpkg.install', 'service.reload_', 'pillar.no_such', 'constructor.name', 'cmd'])(
    'lack %s',
    (name) => expect(TABLES[3007].has('modules', name)).toBe(false),
  );

  test('give signatures and keywords', () => {
    expect(TABLES[3007].states.get('host')?.functions.present).toEqual(["name,ip,comment='',clean=False"]);
    expect(TABLES[3007].keywords).not.toContain('no_log');
    expect(TABLES[3008].keywords).toContain('no_log');
  });

  test('say where a function went', () => {
    const gone = (name: string) => inOtherReleases(TABLES[3008], 'states', name);
    expect(gone('mysql_user.present')).toBe("left Salt's core in 3008");
    expect(gone('docker_container.running')).toBe(
      "left Salt's core in 3008, for the extension saltext-docker",
    );
    expect(gone('file.manged')).toBeUndefined();
  });
});
