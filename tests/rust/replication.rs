//! A server and its clients, message by message.

use cuelight::LoadState::*;
use cuelight::Received::{Applied, Ignored};
use cuelight::{
    ErrorKind, ExperienceEvent, PlayerId, PlayerOptions, PlayerState, Role, Value, Wait, Which,
};

use crate::common::pack;
use crate::host::{DEFINITIONS, Host};

pub fn remote(server: &mut Host) -> PlayerId {
    server
        .stage
        .add_player(&PlayerOptions { waits_for_client: true, ..PlayerOptions::default() })
        .unwrap()
}

fn send(server: &Host, client: &mut Host) {
    assert_eq!(client.stage.receive_from_server(&server.stage.experience_message()), Ok(Applied));
}

#[test]
fn a_player_starts_only_when_their_client_has_loaded() {
    let (mut server, mut client) = (Host::new(Role::Server), Host::new(Role::Client));
    let player = remote(&mut server);
    assert_eq!(client.stage.load_experience("Town", "").unwrap_err().kind(), ErrorKind::WrongState);
    server.stage.load_experience("Town", "?nightLength=60?motto=none").unwrap();
    send(&server, &mut client);
    assert!(client.run(&[]).ends_with("+Lanterns +Market"));
    assert_eq!(client.stage.experience_status().loading_screen, Some(Wait::Server));

    assert!(!server.run(&[]).contains('@'));
    assert_eq!(server.stage.player(player).unwrap().state, PlayerState::AwaitingClient);
    send(&server, &mut client);
    client.run(&[]);
    assert_eq!(client.stage.setting(Which::Current, "nightLength"), Ok(Value::Int(60)));
    for expected in [Applied, Ignored] {
        assert_eq!(
            server.stage.receive_from_client(player, &client.stage.experience_message()),
            Ok(expected)
        );
    }
    assert_eq!(server.run(&[]), "+@Walker");
}

#[test]
fn only_settings_that_differ_are_sent() {
    let size = |options: &str| {
        let mut server = Host::new(Role::Server);
        server.stage.load_experience("Town", options).unwrap();
        server.stage.experience_message().len()
    };
    assert_eq!(size("?nightLength=300?motto=none?bots=9"), size(""));
    assert!(size("") <= 32 && size("?nightLength=1") > size(""));
}

#[test]
fn a_switch_that_fails_on_the_server_never_disturbs_a_client() {
    let (mut server, [mut early, mut late]) = (Host::in_("Town"), [Role::Client; 2].map(Host::new));
    send(&server, &mut early);
    early.run(&[]);
    let (before, stale) = (early.holds(), server.stage.experience_message());
    server.load("Haunted");
    for client in [&mut early, &mut late] {
        send(&server, client);
        assert_eq!(client.stage.receive_from_server(&stale), Ok(Ignored));
        assert!(client.run(&[]).ends_with("+Ghosts"));
    }
    server.run(&["+wail"]);
    for client in [&mut early, &mut late] {
        send(&server, client);
        client.run(&[]);
        assert_eq!((client.standing(), client.holds()), ((Loaded, Some("Town")), before.clone()));
    }
}

#[test]
fn a_client_with_other_content_is_told_and_so_is_its_server() {
    let mut server = Host::in_("Town");
    let player = remote(&mut server);
    let reordered = DEFINITIONS
        .replace("Night walk", "밤 산책")
        .replace(r#"widget="W_Health" slot="top""#, r#"slot="top" widget="W_Health""#);
    let (first, rest) = reordered.split_at(reordered.find("<feature id=\"Core\"").unwrap());
    send(
        &server,
        &mut Host::on(pack(format!("<experiences>{rest}{first}</experiences>")), Role::Client),
    );

    let mut client = Host::on(pack(DEFINITIONS.replace("Stalls", "Tents")), Role::Client);
    let refused = client.stage.receive_from_server(&server.stage.experience_message());
    assert_eq!(
        (refused.unwrap_err().kind(), client.standing().0, client.poll()),
        (ErrorKind::ContentMismatch, Failed, String::new())
    );
    let refused = server.stage.receive_from_client(player, &client.stage.experience_message());
    assert_eq!(
        (refused.unwrap_err().kind(), server.events()),
        (ErrorKind::ContentMismatch, vec![ExperienceEvent::PlayerFailed(player)])
    );
}

#[test]
fn a_client_that_cannot_load_says_so() {
    let (mut server, mut client) = (Host::in_("Town"), Host::new(Role::Client));
    let player = remote(&mut server);
    send(&server, &mut client);
    client.run(&["+Market"]);
    server.stage.receive_from_client(player, &client.stage.experience_message()).unwrap();
    assert_eq!(
        (server.stage.player(player).unwrap().state, server.poll()),
        (PlayerState::Failed, String::new())
    );
}

#[test]
fn a_damaged_or_misdirected_message_changes_nothing() {
    let (mut server, mut client) = (Host::in_("Town"), Host::new(Role::Client));
    let (player, message) = (remote(&mut server), server.stage.experience_message());
    let cut = (0..message.len()).map(|length| message[..length].to_vec());
    let flipped = (0..message.len() * 8).map(|bit| {
        let mut altered = message.clone();
        altered[bit / 8] ^= 1 << (bit % 8);
        altered
    });
    for bytes in cut.chain(flipped) {
        assert_eq!(
            client.stage.receive_from_server(&bytes).unwrap_err().kind(),
            ErrorKind::DamagedMessage
        );
    }
    assert_eq!(
        server.stage.receive_from_client(player, &message).unwrap_err().kind(),
        ErrorKind::WrongState
    );
    assert_eq!(
        server.stage.receive_from_server(&message).unwrap_err().kind(),
        ErrorKind::WrongState
    );
    assert_eq!(
        (client.standing().0, client.poll(), client.events()),
        (Unloaded, String::new(), vec![])
    );
}
