// Package job keeps a process and all its descendants in a job object of Windows.
//
// A job does there what a process group and a subreaper do on Unix. A child joins the job of its parent, and stays
// in it when the parent has ended. The system kills the members when this process ends, however it ends.
// Only a child that asks for it with CREATE_BREAKAWAY_FROM_JOB leaves the job, as a daemon does.
//
// On other systems the package is empty.
package job
