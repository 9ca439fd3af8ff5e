/** The grains and options that a real minion may have, and that neither a platform nor its stand-ins give. */

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** From Salt's `grains` folder. They follow from the hardware, what is installed, or the minion's config. */
const OF_ANY_SYSTEM = words(`
  append_domain biosreleasedate biosvendor boardname cpu_flags cwd efi efi-secure-boot fc_wwn gpus iscsi_iqn
  kernelparams kernelversion lvm machine_id mdadm num_gpus nvme_nqn package path pid pythonexecutable pythonpath
  pythonversion saltpath systempath transactional virtual_subtype zfs_feature_flags zfs_support zmqversion zpool
  virtual_hv_features virtual_hv_features_list virtual_hv_version virtual_hv_version_info`);

const BY_KERNEL: Readonly<Record<string, ReadonlySet<string>>> = {
  Linux: words('lsb_distrib_description'),
  Windows: words(`
    dns groupname motherboard osservicepack pending_reboot timezone username windowsdomain windowsdomaintype`),
};

export function isRealGrain(name: string, kernel: string): boolean {
  return OF_ANY_SYSTEM.has(name) || (Object.hasOwn(BY_KERNEL, kernel) && BY_KERNEL[kernel].has(name));
}

/** What `salt-minion` and `salt-call` add to the config as they start and connect. */
export const RUN_TIME_OPTS = words(`
  __role arg caller config_dir fun log_datefmt_console master_ip master_list master_uri master_uri_list publish_port
  saltfile schedule`);
