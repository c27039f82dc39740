<dialogue>
  <var name="coins" value="2"/>
  <command name="sound"><param name="name"/></command>
  <function name="luck" returns="int"/>
  <block id="talk">
    <say who="미나">Café 🏮 {luck()}</say>
    <sound name="bell"/>
    <choice>
      <option text="Stay"><wait seconds="1"/><say>Stayed.</say></option>
      <option text="Go"><say>Gone.</say></option>
    </choice>
  </block>
  <experiences default="Town">
    <pawn id="Walker" class="/Game/Walker"/>
    <pawn id="Ghost" class="/Game/Ghost"/>
    <feature id="Core"><asset path="/Game/Tables"/></feature>
    <feature id="Broken"/>
    <experience id="Town" pawn="Walker"><use feature="Core"/><action type="hud"/></experience>
    <experience id="Haunted" extends="Town" pawn="Ghost"/>
    <experience id="NoAsset" extends="Town"><asset path="/Absent"/></experience>
    <experience id="NoFeature" extends="Town"><use feature="Broken"/></experience>
  </experiences>
</dialogue>
