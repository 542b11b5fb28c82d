//! A one-node Slurm cluster on loopback, with its own configuration, key and socket. It reads and
//! changes nothing of a Slurm or MUNGE that the machine may already run.

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::net::{IpAddr, TcpListener, ToSocketAddrs};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::project;

pub(super) const MAX_ARRAY_SIZE: usize = 8;
const NODE: &str = "node";
const PATIENCE: Duration = Duration::from_secs(60);

pub(super) struct Cluster {
    folder: TempDir,
    daemons: Vec<Child>,
    is_up: bool,
}

impl Cluster {
    pub(super) fn start() -> Result<Cluster> {
        // munged demands that everyone can reach its socket, and that only its owner can write there.
        let folder = tempfile::Builder::new()
            .prefix("knights-slurm-")
            .permissions(Permissions::from_mode(0o755))
            .tempdir()?;
        let mut cluster = Cluster { folder, daemons: Vec::new(), is_up: false };
        cluster.configure()?;
        let folder = cluster.folder().to_owned();
        let option = |name: &str, file: &str| format!("--{name}={}", folder.join(file).display());
        let mut key = cluster.command("mungekey");
        project::read(key.args(["--create", &option("keyfile", "munge.key")]))
            .context("this task needs the Debian packages slurm-wlm and munge, or their like")?;
        let files = ["key", "pid", "seed"]
            .map(|kind| option(&format!("{kind}-file"), &format!("munge.{kind}")));
        let socket = option("socket", "munge.socket");
        cluster.spawn("munged", &["--foreground", &socket, &files[0], &files[1], &files[2]])?;
        wait_for("munged", PATIENCE, || Ok(folder.join("munge.socket").exists()))?;
        cluster.spawn("slurmctld", &["-D"])?;
        cluster.spawn("slurmd", &["-D", "-N", NODE])?;
        wait_for("an idle node", PATIENCE, || {
            Ok(cluster.ask("sinfo --noheader --format=%T").is_ok_and(|state| state == "idle"))
        })
        .with_context(|| logs(&folder))?;
        cluster.is_up = true;
        Ok(cluster)
    }

    pub(super) fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// A command that knows this cluster and no other.
    pub(super) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        let path = env::var("PATH").unwrap_or_default() + ":/usr/sbin";
        command.env_clear().env("PATH", path).env("SLURM_CONF", self.folder().join("slurm.conf"));
        command.current_dir(self.folder());
        command
    }

    /// The output of one of Slurm's commands, given as a line of words.
    pub(super) fn ask(&self, line: &str) -> Result<String> {
        let mut words = line.split_whitespace();
        project::read(self.command(words.next().unwrap_or_default()).args(words))
    }

    pub(super) fn is_idle(&self) -> Result<bool> {
        Ok(self.ask("squeue --noheader")?.is_empty())
    }

    fn spawn(&mut self, daemon: &str, arguments: &[&str]) -> Result<()> {
        let log = File::create(self.folder().join(format!("{daemon}.log")))?;
        let child =
            self.command(daemon).args(arguments).stdout(log.try_clone()?).stderr(log).spawn();
        self.daemons.push(child.with_context(|| format!("cannot start {daemon}"))?);
        Ok(())
    }

    fn configure(&self) -> Result<()> {
        let host = project::read(Command::new("uname").arg("-n"))?;
        let address = loopback_address(&host)?;
        let short_host = host.split('.').next().unwrap_or_default();
        let listeners = [TcpListener::bind((address, 0))?, TcpListener::bind((address, 0))?];
        let [controller_port, node_port] =
            [listeners[0].local_addr()?.port(), listeners[1].local_addr()?.port()];
        let user = project::read(Command::new("id").arg("-un"))?;
        let folder = self.folder().display();
        // A requeued job waits for its credential to expire, so credentials are short-lived.
        let configuration = format!(
            "ClusterName=knights
SlurmctldHost={short_host}({address})
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket,cred_expire=10
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
MaxArraySize={MAX_ARRAY_SIZE}
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName={NODE} NodeHostname={short_host} NodeAddr={address} CPUs=2 RealMemory=4096
PartitionName=main Nodes={NODE} Default=YES State=UP
"
        );
        fs::write(self.folder().join("slurm.conf"), configuration)?;
        // Nothing here uses control groups, but the plugin for version 2 would call on systemd.
        fs::write(self.folder().join("cgroup.conf"), "CgroupPlugin=cgroup/v1\n")?;
        for name in ["state", "spool"] {
            fs::create_dir(self.folder().join(name))?;
        }
        Ok(())
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // Jobs outlive their daemons, so they go first.
        if self.is_up && self.ask("scancel --partition=main").is_ok() {
            wait_for("the jobs to end", PATIENCE, || self.is_idle()).ok();
        }
        for daemon in self.daemons.iter_mut().rev() {
            daemon.kill().and_then(|()| daemon.wait()).ok();
        }
    }
}

/// Slurm listens either everywhere or on the address of the host's name, so that must be loopback.
fn loopback_address(host: &str) -> Result<IpAddr> {
    let addresses = (host, 0).to_socket_addrs()?.map(|socket| socket.ip());
    let addresses: Vec<IpAddr> = addresses.filter(IpAddr::is_ipv4).collect();
    ensure!(
        !addresses.is_empty() && addresses.iter().all(IpAddr::is_loopback),
        "the host name {host} must resolve to a loopback address, or the cluster would be exposed"
    );
    Ok(addresses[0])
}

pub(super) fn wait_for(
    what: &str,
    limit: Duration,
    mut ready: impl FnMut() -> Result<bool>,
) -> Result<()> {
    let started = Instant::now();
    while !ready()? {
        ensure!(started.elapsed() < limit, "waited {limit:?} in vain for {what}");
        thread::sleep(Duration::from_millis(100));
    }
    Ok(())
}

/// The text of every log in a folder.
pub(super) fn logs(folder: &Path) -> String {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut logs: Vec<_> = files.filter(|file| file.extension() == Some("log".as_ref())).collect();
    logs.sort();
    let text = |log| fs::read_to_string(log).unwrap_or_default();
    logs.iter().map(|log| format!("\n--- {}\n{}", log.display(), text(log))).collect()
}
