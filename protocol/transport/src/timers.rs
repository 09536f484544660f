//! Making a sleep end on time, for programs that wake once a tick.

/// Has this process's timers fire to the millisecond, until it ends. Windows otherwise rounds each wait up to 15.6 ms,
/// which is half a tick. Other systems need nothing.
#[cfg(windows)]
#[allow(
    unsafe_code,
    reason = "these calls are to the C interface of Windows, and the standard library has neither"
)]
pub fn sharpen_timers() {
    use windows_sys::Win32::Media::timeBeginPeriod;
    use windows_sys::Win32::System::Threading::{
        GetCurrentProcess, PROCESS_POWER_THROTTLING_CURRENT_VERSION,
        PROCESS_POWER_THROTTLING_IGNORE_TIMER_RESOLUTION, PROCESS_POWER_THROTTLING_STATE,
        ProcessPowerThrottling, SetProcessInformation,
    };
    // Windows 11 ignores the request of a process whose window is hidden, unless this is switched off.
    let throttling = PROCESS_POWER_THROTTLING_STATE {
        Version: PROCESS_POWER_THROTTLING_CURRENT_VERSION,
        ControlMask: PROCESS_POWER_THROTTLING_IGNORE_TIMER_RESOLUTION,
        StateMask: 0,
    };
    let size = size_of_val(&throttling) as u32;
    // SAFETY: the pointer leads to a struct of that size and of the type that the class calls for, which outlives the
    // call. Older versions of Windows refuse the call, and have no need of it.
    unsafe {
        SetProcessInformation(
            GetCurrentProcess(),
            ProcessPowerThrottling,
            (&raw const throttling).cast(),
            size,
        )
    };
    // SAFETY: it takes only a number.
    if unsafe { timeBeginPeriod(1) } != 0 {
        tracing::warn!("Windows refused a timer resolution of 1 ms, so ticks may be up to 16 ms late");
    }
}

/// Does nothing, since only Windows has coarse timers.
#[cfg(not(windows))]
pub fn sharpen_timers() {}
