//go:build unix

package process

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// witnessDelay spares short commands the cost of a witness.
	witnessDelay = 100 * time.Millisecond
	// emitGrace is how long after the command's end signals are still held
	// off, so that its last output is emitted but a stuck emit can be killed.
	emitGrace = 2 * time.Second
)

// Exit ends this process as the command ended: by the same signal, or with the
// same status. Deferred calls do not run.
func (o Outcome) Exit() {
	if o.Signal != 0 {
		// Go's runtime ignores some signals and prints a trace for others, so a
		// shell takes this process over to die in its place.
		script := fmt.Sprintf("ulimit -c 0; trap - %[1]d; kill -%[1]d $$; exit %[2]d", int(o.Signal), o.Status)
		_ = syscall.Exec(posixShell, []string{"sh", "-c", script}, nil) // the status will have to do
	}
	os.Exit(o.Status)
}

func catchSignals() (signals chan os.Signal, release func()) {
	signals = make(chan os.Signal, 16)
	for _, sig := range []os.Signal{
		syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT,
		syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM,
	} {
		// Under nohup the child must inherit the signal as ignored.
		if !signal.Ignored(sig) {
			signal.Notify(signals, sig)
		}
	}
	return signals, func() { go signal.Stop(signals) } // it waits for another thread once for each signal
}

func setApart(cmd *exec.Cmd) {
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, new(syscall.SysProcAttr))
	cmd.SysProcAttr.Setsid = true
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// relay forwards signals to child until it exits, but for those that it got by
// itself as a member of the process group, like a terminal's Ctrl-C.
func relay(signals chan os.Signal, child *os.Process, apart bool, exited <-chan struct{}) {
	var w witness
	var delay <-chan time.Time
	if !apart { // outside the group it gets no signal by itself, so it needs no witness
		delay = time.After(witnessDelay)
	}
	for {
		select {
		case <-delay:
			w = startWitness()
		case sig := <-signals:
			if apart {
				_ = syscall.Kill(-child.Pid, sig.(syscall.Signal)) // they may just have exited
				continue
			}
			toGroup := w.dismiss()
			w, delay = startWitness(), nil
			if group, _ := unix.Getpgid(child.Pid); !toGroup || group != syscall.Getpgrp() {
				_ = child.Signal(sig) // it may just have exited
			}
		case <-exited:
			w.dismiss()
			time.AfterFunc(emitGrace, func() { signal.Stop(signals) })
			return
		}
	}
}

// witness is an idle member of the process group. Go does not say who sent a
// signal, but one sent to the whole group kills the witness too.
type witness struct {
	cmd   *exec.Cmd
	stdin io.Closer
}

func startWitness() witness {
	cmd := exec.Command(posixShell, "-c", "trap 'exit 1' QUIT; read line; exit 0")
	stdin, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return witness{}
	}
	return witness{cmd, stdin}
}

// dismiss ends the witness and reports whether a signal reached it first.
func (w witness) dismiss() bool {
	if w.cmd == nil {
		return false
	}
	w.stdin.Close()
	return w.cmd.Wait() != nil
}
